import { z } from 'zod';
import { name, text } from '../base/fields.ts';
import type { Brief, Delegation, EndedDelegation, Target } from '../plane/delegation.ts';
import { locate } from '../plane/locate.ts';
import type { Roster } from '../plane/roster.ts';
import type { Router } from '../plane/router.ts';
import { targetSchemaOf } from '../plane/target-schema.ts';
import type { Sessions } from '../sessions/sessions.ts';

export const target = targetSchemaOf(text);

export const inputValue = z.union([text, z.array(text)], 'expected text or a list');
export type Inputs = Readonly<Record<string, string | readonly string[]>>;

/** What a ritual starts. Check the entry with {@link isOneJob}. */
export const jobFields = {
  target: target.optional().describe('The agent that does the work.'),
  prompt: z.string().optional().describe('What to ask of the target.').meta({ prose: true }),
  workflow: name
    .optional()
    .meta({ namesFrom: ['workflows'] })
    .describe('A workflow to run, in place of a target and a prompt.'),
  inputs: z.record(z.string(), inputValue).optional().describe("The workflow's inputs."),
};

export interface Job {
  readonly target?: Target;
  readonly prompt?: string;
  readonly workflow?: string;
  readonly inputs?: Inputs;
}

export const ONE_JOB = 'needs either "target" and "prompt", or "workflow" and its "inputs"';

export function isOneJob(job: Job): boolean {
  if (job.workflow !== undefined) return job.target === undefined && job.prompt === undefined;
  return job.target !== undefined && Boolean(job.prompt?.trim()) && job.inputs === undefined;
}

/** A workflow is on the roster under this name, which no agent's file can take. */
export function workflowAgent(workflow: string): string {
  return `workflow:${workflow}`;
}

export function targetOf(job: Job): Target {
  return job.workflow === undefined ? (job.target ?? {}) : { name: workflowAgent(job.workflow) };
}

export interface DispatchParts {
  readonly roster: Roster;
  readonly router: Router;
  readonly sessions: Sessions;
}

export interface Dispatched {
  readonly work: Delegation;
  readonly ended: Promise<EndedDelegation>;
}

/** Makes the job an ordinary delegation, stored by the time that this resolves. */
export async function dispatch(
  parts: DispatchParts,
  from: string,
  job: Job,
  brief?: Brief,
): Promise<Dispatched> {
  const { roster, router, sessions } = parts;
  const { namespace, target, members } = locate(roster, targetOf(job));
  const ended = Promise.withResolvers<EndedDelegation>();
  // Under Pause all a session starts held. Any other agent can be held only by not being asked.
  const withheld = sessions.pausedAll && members.some(({ kind }) => kind !== 'local');
  const { work, stored } = router.enqueue({
    initiator: { id: from, ended: ended.resolve },
    namespace,
    target,
    prompt: job.prompt ?? JSON.stringify(job.inputs ?? {}),
    brief,
    withheld,
  });
  if (withheld) sessions.releaseOnResume(work);
  await stored;
  return { work, ended: ended.promise };
}
