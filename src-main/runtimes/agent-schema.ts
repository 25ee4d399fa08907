import { z } from 'zod';
import { anyCase, command, entryFields, environment, name, text } from '../base/fields.ts';
import { labelsOf } from '../base/labels.ts';
import { DEFAULT_LIMITS } from '../gate/budget.ts';
import { APPROVALS } from '../gate/call.ts';
import { LOCAL_NAMESPACE } from '../plane/identity.ts';
import { PRESET_NAMES } from './acp/presets/index.ts';
import { limitsField } from './limits-field.ts';
import { PROVIDER_NAMES } from './model/providers.ts';

export const MAX_LISTED_TOOLS = 40;
const MAX_SESSIONS = 64;
const MAX_RECOVERY_TRIES = 100;
const MAX_TIMEOUT_SECS = 7 * 24 * 60 * 60;

const seconds = z.number().positive().max(MAX_TIMEOUT_SECS);

/** One file in `workspace/agents/`. */
export const agentSchema = z
  .strictObject({
    ...entryFields,
    namespace: name
      .default(LOCAL_NAMESPACE)
      .describe('Agents can delegate only within their namespace.'),
    preset: anyCase(PRESET_NAMES)
      .optional()
      .describe('A known agent, which Flotilla starts and gates for you.'),
    command: command
      .optional()
      .describe(
        'The program and its arguments; no shell reads them. With a preset, it locates the program.',
      ),
    model: z
      .strictObject(
        {
          provider: anyCase(PROVIDER_NAMES).describe('Which API the model speaks.'),
          id: text
            .refine(Boolean, 'must not be empty')
            .describe('The model, as its provider names it.'),
          baseUrl: z
            .string()
            .optional()
            .describe('The address of the API, such as http://127.0.0.1:11434/v1.'),
          apiKey: text
            .optional()
            .meta({ secret: true })
            .describe('Write ${secret:NAME}, never the key itself.'),
        },
        {
          error: ({ code }) =>
            code === 'invalid_type'
              ? 'expected { provider, id }; to choose the model of a preset, use options: { model: … }'
              : undefined,
        },
      )
      .optional()
      .describe('A model that Flotilla runs by itself, in place of a preset or a command.'),
    systemPrompt: z
      .string()
      .optional()
      .meta({ prose: true })
      .describe('The instructions of an agent that is a model.'),
    description: z
      .string()
      .optional()
      .describe('What it is good for. Other agents read this when they choose whom to ask.'),
    labels: labelsOf(text)
      .default({})
      .describe('Work can be addressed by label, such as skill: review.'),
    cwd: z
      .string()
      .min(1)
      .optional()
      .describe('The working folder. The default is a scratch folder.'),
    approval: anyCase(APPROVALS).default('ask').describe('What it may do without asking you.'),
    maxSessions: z
      .int()
      .min(1)
      .max(MAX_SESSIONS)
      .default(3)
      .describe('How many sessions may work at once.'),
    options: z
      .record(z.string(), text)
      .default({})
      .describe('The ACP options of the agent itself, such as model: opus.'),
    env: environment.describe(
      'Variables for the agent. A value may use ${secret:NAME} and ${VAR}.',
    ),
    mcpServers: z
      .array(text, 'expected a list of names, such as [github]')
      .default([])
      .meta({ namesFrom: ['mcp-servers'] })
      .describe('The registered MCP servers whose tools it gets.'),
    maxListedTools: z
      .int()
      .min(0)
      .default(MAX_LISTED_TOOLS)
      .describe('If its servers have more tools than this, it searches for them instead.'),
    recovery: z
      .strictObject({
        tries: z
          .int()
          .min(0)
          .max(MAX_RECOVERY_TRIES)
          .default(3)
          .describe('How often to restart it.'),
        backoffSecs: z
          .array(z.number().min(0).max(MAX_TIMEOUT_SECS))
          .min(1)
          .default([1, 2, 5, 10, 30])
          .describe('Seconds to wait before each restart.'),
      })
      .prefault({})
      .describe('What happens when the agent crashes.'),
    setup: command
      .optional()
      .meta({ advanced: true })
      .describe('A command to run in each new worktree, such as [npm, ci].'),
    fallback: name
      .optional()
      .meta({ namesFrom: ['agents'] })
      .describe('The agent that takes over when this one hits a rate limit.'),
    limits: limitsField(DEFAULT_LIMITS).describe(
      'Bounds on a whole tree of work that starts with this agent.',
    ),
    approvalTimeoutSecs: seconds
      .default(3600)
      .describe('Seconds until an unanswered request for approval is denied.'),
    startTimeoutSecs: seconds.default(60).describe('Seconds that it may take to become ready.'),
    silenceTimeoutSecs: seconds
      .default(900)
      .describe('Seconds that a turn may be silent while no call is held or running.'),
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
  )
  .describe('An agent that Flotilla runs on this machine.');

export type AgentEntry = z.output<typeof agentSchema>;
