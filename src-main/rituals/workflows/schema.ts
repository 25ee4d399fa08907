import { z } from 'zod';
import { entryFields, name } from '../../base/fields.ts';
import { DEFAULT_LIMITS } from '../../gate/budget.ts';
import { LOCAL_NAMESPACE } from '../../plane/identity.ts';
import { limitsField } from '../../runtimes/limits-field.ts';
import { inputValue, target } from '../job.ts';
import { faultsOf } from './faults.ts';

export const UNIT = 'workflows';

const MAX_STEPS = 100;
const MAX_CONCURRENCY = 32;
/** A run's steps are its delegations, so it needs more of them than an agent's turn. */
const RUN_LIMITS = { ...DEFAULT_LIMITS, fanOut: 1000, sessions: 64 };

const id = z.coerce
  .string<string | number>()
  .regex(/^[\w-]{1,64}$/, 'use up to 64 letters, digits, "_" and "-"');

const step = z.strictObject({
  id: id.describe('What other steps call it.'),
  target: target.describe('The agent that does it.'),
  prompt: z
    .string()
    .min(1)
    .describe('May use {{inputs.NAME}}, {{steps.ID.output}} and, with each, {{item}}.')
    .meta({ prose: true }),
  needs: z
    .array(id, 'expected a list, such as [build]')
    .default([])
    .meta({ advanced: false })
    .describe('The steps that must complete first.'),
  each: z
    .string()
    .optional()
    .describe('The name of an input that is a list. The step runs once for each item.'),
  concurrency: z
    .int()
    .min(1)
    .max(MAX_CONCURRENCY)
    .default(3)
    .describe('With each: how many items at a time.'),
  cwd: z
    .string()
    .min(1)
    .optional()
    .describe("Its folder, which may use inputs and {{item}}. The default is its agent's."),
  thread: z
    .string()
    .optional()
    .describe('"new" for a git worktree, or the id of a needed step, to work in its files.'),
});

export const workflowSchema = z
  .strictObject({
    ...entryFields,
    namespace: name.default(LOCAL_NAMESPACE).describe('Its steps go to agents of this namespace.'),
    description: z.string().optional().describe('What it is for. Agents read this too.'),
    inputs: z
      .array(
        z.strictObject({
          name: id.describe('Used as {{inputs.NAME}}.'),
          description: z.string().optional().describe('What to give.'),
          default: inputValue.optional().describe('Without one, the input is required.'),
        }),
      )
      .default([])
      .describe('What a run is given.'),
    steps: z
      .array(step)
      .min(1)
      .max(MAX_STEPS)
      .describe('Each starts as soon as those that it needs are done.'),
    limits: limitsField(RUN_LIMITS).describe(
      'Bounds on one run, with all that its steps delegate.',
    ),
  })
  .superRefine((workflow, context) => {
    const faults = faultsOf(workflow);
    if (faults.length > 0)
      context.addIssue({ code: 'custom', path: ['steps'], message: faults.join('; ') });
  })
  .describe('Steps for several agents, run as one tree of work.');

export type Step = z.output<typeof step>;
export type Workflow = z.output<typeof workflowSchema>;
