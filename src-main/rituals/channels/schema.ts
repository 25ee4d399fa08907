import { z } from 'zod';
import { anyCase, entryFields, folder } from '../../base/fields.ts';
import { isLoopback } from '../../base/loopback.ts';
import { isOneJob, jobFields, ONE_JOB, type Job } from '../job.ts';
import { placeholdersIn } from '../template.ts';

export const UNIT = 'channels';
/** From least to most. */
export const RIGHTS = ['read-only', 'ask', 'unconfined'] as const;

/** What each source needs in its entry, and what it offers to templates besides `message`. */
const SOURCES = {
  webhook: { needs: ['secret'], offers: 'event' },
  folder: { needs: ['folder'], offers: 'file' },
  telegram: { needs: ['token', 'chats'], offers: 'sender' },
} as const;

/** Also for a blank, which would be read as 0. */
const NO_CHAT = "expected a chat's id, which is a number";

const secret = z
  .string()
  .regex(/^\$\{secret:[^{}]+\}$/, 'store it on the Keys screen, and write ${secret:NAME} here')
  .meta({ secret: true });

export const channelSchema = z
  .strictObject({
    ...entryFields,
    source: anyCase(['webhook', 'folder', 'telegram']).describe('Where messages come from.'),
    ...jobFields,
    prompt: jobFields.prompt
      .describe('Put {{message}} in it. The default is the message alone.')
      .meta({ prose: true }),
    rights: anyCase(RIGHTS)
      .default('read-only')
      .describe(
        'read-only and ask keep the work inside cwd. With unconfined, whoever can send a message has all the rights of the agent.',
      ),
    cwd: folder
      .optional()
      .describe("The folder that the work stays in. The default is the target's, or an empty one."),
    maxPerHour: z.int().positive().default(30).describe('How many messages may start work.'),
    secret: secret
      .optional()
      .describe('Webhook: ${secret:NAME}, as a bearer or to sign with.')
      .meta({ onlyFor: { source: 'webhook' } }),
    folder: folder
      .optional()
      .describe('Folder: the one to watch.')
      .meta({ title: 'Watched folder', onlyFor: { source: 'folder' } }),
    settleSecs: z
      .number()
      .positive()
      .max(3600)
      .default(2)
      .describe('Folder: a file is finished when it has not changed for this long.')
      .meta({ advanced: false, onlyFor: { source: 'folder' } }),
    token: secret
      .optional()
      .describe("Telegram: the bot's token, as ${secret:NAME}.")
      .meta({ onlyFor: { source: 'telegram' } }),
    chats: z
      .array(z.coerce.number<number>(NO_CHAT).int().refine(Boolean, NO_CHAT))
      .optional()
      .describe('Telegram: the ids of the chats that are heard.')
      .meta({ onlyFor: { source: 'telegram' } }),
    apiRoot: z
      .string()
      .refine(keepsTokenSafe, 'expected an https address, or http on this machine')
      .optional()
      .describe('Telegram: the address of your own Bot API server.')
      .meta({ onlyFor: { source: 'telegram' } }),
  })
  .superRefine((channel, context) => {
    const fault = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', path, message });
    const { needs, offers } = SOURCES[channel.source];
    const job = templateOf(channel);
    if (!isOneJob(job)) fault(`a channel ${ONE_JOB}`);
    for (const field of needs) {
      if (channel[field] === undefined) fault(`a ${channel.source} channel needs it`, field);
    }
    for (const field of ['prompt', 'inputs'] as const) {
      const texts = field === 'prompt' ? [job.prompt ?? ''] : Object.values(job.inputs ?? {});
      for (const name of texts.flat().flatMap(placeholdersIn)) {
        if (name === 'message' || name === offers) continue;
        fault(`{{${name}}} is unknown; use {{message}} or {{${offers}}}`, field);
      }
    }
  })
  .describe('Binds a source of messages to an agent or a workflow, and carries the answer back.');

export type Channel = z.output<typeof channelSchema>;

/** With a target and no prompt, the message is the prompt. */
export function templateOf({ target, prompt, workflow, inputs }: Job): Job {
  return { target, workflow, inputs, prompt: prompt ?? (target && '{{message}}') };
}

function keepsTokenSafe(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}
