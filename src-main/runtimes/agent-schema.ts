import { z } from 'zod';
import { DEFAULT_LIMITS } from '../gate/budget.ts';
import { APPROVALS } from '../gate/call.ts';
import { LOCAL_NAMESPACE } from '../plane/identity.ts';
import { PRESET_NAMES } from './acp/presets/index.ts';
import { PROVIDER_NAMES } from './model/providers.ts';

const MAX_NAME_LENGTH = 64;
const MAX_SESSIONS = 64;
const MAX_RECOVERY_TRIES = 100;
const MAX_TIMEOUT_SECS = 7 * 24 * 60 * 60;

const name = z
  .string()
  .max(MAX_NAME_LENGTH)
  .regex(
    /^[a-z0-9][\w.-]*$/i,
    'use letters, digits, ".", "_" and "-"; start with a letter or digit',
  );

/** YAML reads an unquoted `3` or `true` as a number or a boolean; the person meant the text. */
const text = z
  .union([z.string(), z.number(), z.boolean()], 'expected text, a number, true or false')
  .transform(String);

const command = z
  .array(text, 'expected a list, such as [my-agent, --acp]')
  .refine(([program]) => Boolean(program), 'the list must start with a program');

const seconds = z.number().positive().max(MAX_TIMEOUT_SECS);

function anyCase<const Value extends string>(values: readonly Value[]): z.ZodType<Value, string> {
  return z.string().toLowerCase().pipe(z.enum(values));
}

/** One file in `workspace/agents/`. */
export const agentSchema = z
  .strictObject({
    name,
    enabled: z.boolean().default(true),
    namespace: name.default(LOCAL_NAMESPACE),
    preset: anyCase(PRESET_NAMES).optional(),
    command: command.optional(),
    model: z
      .strictObject(
        {
          provider: anyCase(PROVIDER_NAMES),
          id: text.refine(Boolean, 'must not be empty'),
          baseUrl: z.string().optional(),
          apiKey: text.optional(),
        },
        {
          error: ({ code }) =>
            code === 'invalid_type'
              ? 'expected { provider, id }; to choose the model of a preset, use options: { model: … }'
              : undefined,
        },
      )
      .optional(),
    systemPrompt: z.string().optional(),
    description: z.string().optional(),
    labels: z.record(z.string(), text).default({}),
    cwd: z.string().min(1).optional(),
    approval: anyCase(APPROVALS).default('ask'),
    maxSessions: z.int().min(1).max(MAX_SESSIONS).default(3),
    options: z.record(z.string(), text).default({}),
    env: z.record(z.string().regex(/^[^=\0]+$/), text).default({}),
    recovery: z
      .strictObject({
        tries: z.int().min(0).max(MAX_RECOVERY_TRIES).default(3),
        backoffSecs: z
          .array(z.number().min(0).max(MAX_TIMEOUT_SECS))
          .min(1)
          .default([1, 2, 5, 10, 30]),
      })
      .prefault({}),
    setup: command.optional(),
    fallback: name.optional(),
    limits: z
      .strictObject({
        fanOut: z.int().positive().default(DEFAULT_LIMITS.fanOut),
        sessions: z.int().positive().default(DEFAULT_LIMITS.sessions),
        calls: z.int().positive().default(DEFAULT_LIMITS.calls),
        timeSecs: z.number().positive().default(DEFAULT_LIMITS.timeSecs),
        tokens: z.int().positive().default(DEFAULT_LIMITS.tokens),
        costUsd: z.number().positive().default(DEFAULT_LIMITS.costUsd),
      })
      .prefault({}),
    approvalTimeoutSecs: seconds.default(3600),
    startTimeoutSecs: seconds.default(60),
    silenceTimeoutSecs: seconds.default(900),
  })
  .refine(
    ({ preset, command, model }) => (preset ?? command ?? model) !== undefined,
    `an agent needs a "preset" (${PRESET_NAMES.join(', ')}) or a "command" or a "model"`,
  )
  .refine(
    ({ preset, command, model }) => !model || (preset ?? command) === undefined,
    'an agent with a "model" has no "preset" or "command"',
  )
  .refine(
    ({ model, systemPrompt }) => model !== undefined || systemPrompt === undefined,
    'only an agent with a "model" takes a "systemPrompt"',
  );

export type AgentEntry = z.output<typeof agentSchema>;
