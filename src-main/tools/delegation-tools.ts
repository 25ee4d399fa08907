import { z } from 'zod';
import { labelsOf } from '../base/labels.ts';
import { Refusal } from '../base/refusal.ts';
import type { Spawned } from '../sessions/delegator.ts';
import type { Progress } from '../sessions/progress.ts';
import { MODES } from '../sessions/view.ts';
import { defineTool, sourceOf, type ToolOutput, type ToolCaller } from './tool.ts';

/** Most agents give up on a tool call after a minute. */
const MAX_WAIT_SECS = 45;
const MAX_BUDGET_SECS = 1800;

const text = z.string().min(1);
const handle = z.string().describe('From spawn_agent or send_follow_up.');
const notWaiting = z
  .boolean()
  .default(false)
  .describe('Return the handle at once, without waiting.');
const target = z
  .object({
    name: text.optional().describe("An agent's name, from list_agents."),
    labels: labelsOf(z.string())
      .refine((labels) => Object.keys(labels).length > 0, 'needs at least one pair')
      .optional()
      .describe('Any agent that has all of these labels.'),
  })
  .describe('Exactly one of name and labels.');

const spawnAgent = defineTool(
  'spawn_agent',
  `Give a task to another agent. Waits up to ${MAX_WAIT_SECS} s for its outcome, then returns ` +
    '"running" with a handle for check_delegation. The agent sees only the prompt.',
  z.object({
    prompt: text,
    target,
    deadline_secs: z
      .int()
      .min(1)
      .max(MAX_BUDGET_SECS)
      .optional()
      .describe('A limit on its working time.'),
    async: notWaiting,
    mode: z.enum(MODES).optional().describe('"session" keeps its context for send_follow_up.'),
    thread: text
      .optional()
      .describe(
        'Where it works: "parent" (your folder), "new" (a git worktree of your files), or the ' +
          'thread of an earlier outcome. By default, new unless the agent is read-only.',
      ),
    parent: z.string().optional().describe('Leave this out: the work you are doing is the parent.'),
  }),
  async ({ async: returnsAtOnce, deadline_secs: budgetSecs, parent, ...spawn }, caller, signal) => {
    if (parent !== undefined) {
      throw new Refusal(
        'invalid',
        'parent: leave it out; Flotilla knows which work you are doing.',
      );
    }
    return follow(
      await caller.delegator.spawn({ ...spawn, budgetSecs }),
      returnsAtOnce,
      caller,
      signal,
    );
  },
);

const checkDelegation = defineTool(
  'check_delegation',
  'Get the state or the outcome of work that you gave, and any messages from its agent.',
  z.object({
    handle,
    wait_secs: z.number().min(0).default(0).describe(`Wait for news, up to ${MAX_WAIT_SECS} s.`),
  }),
  async (input, { delegator }, signal) => {
    const waitMs = Math.min(input.wait_secs, MAX_WAIT_SECS) * 1000;
    return answerOf(await delegator.check(input.handle, waitMs, signal));
  },
);

const listAgents = defineTool(
  'list_agents',
  'List the agents that are here.',
  z.object({}),
  (_, { delegator }) => ({
    kind: 'agents',
    agents: delegator.agents().map((member) => ({
      name: member.name,
      agent_type: member.type,
      instance_id: member.instanceId,
      labels: member.labels,
      active_sessions: member.serving.size,
      max_delegated_sessions: member.capacity,
      description: member.description,
    })),
  }),
);

const cancelDelegation = defineTool(
  'cancel_delegation',
  'Cancel work that you gave, and all that it delegated. Also ends a child in mode session.',
  z.object({ handle, reason: z.string().default('cancelled by initiating agent') }),
  async (input, { delegator }) => {
    await delegator.cancel(input.handle, input.reason);
    return { kind: 'cancelled' };
  },
);

const sendFollowUp = defineTool(
  'send_follow_up',
  'Give another prompt to a child that you spawned in mode session. Waits like spawn_agent, under a new handle.',
  z.object({ handle, prompt: text, async: notWaiting }),
  async (input, caller, signal) =>
    follow(
      await caller.delegator.followUp(input.handle, input.prompt),
      input.async,
      caller,
      signal,
    ),
);

const messageParent = defineTool(
  'message_parent',
  'Tell the agent that gave you this work something now. It cannot reply until you have finished.',
  z.object({ message: text }),
  ({ message }, { delegator }) => {
    delegator.messageParent(message);
    return { kind: 'sent' };
  },
);

const CONTROLS = {
  pause: 'Hold the next tool call of a child and of all below it. check_delegation shows the call.',
  step: 'Let exactly one tool call of a child through.',
  resume: "Lift your pause of a child. You cannot lift the person's.",
} as const;

const controls = (['pause', 'step', 'resume'] as const).map((control) =>
  defineTool(
    `${control}_delegation`,
    CONTROLS[control],
    z.object({ handle }),
    (input, { delegator }) => answerOf(delegator.control(input.handle, control)),
  ),
);

const FOR_ANYONE = [
  spawnAgent,
  checkDelegation,
  listAgents,
  cancelDelegation,
  sendFollowUp,
  ...controls,
];

export const delegationTools = sourceOf(({ session }) =>
  session ? [...FOR_ANYONE, messageParent] : FOR_ANYONE,
);

async function follow(
  { handle, assignedTo }: Spawned,
  returnsAtOnce: boolean,
  { delegator }: ToolCaller,
  signal: AbortSignal,
): Promise<ToolOutput> {
  if (returnsAtOnce) return { kind: 'spawned', handle, assigned_to: assignedTo };
  return { ...answerOf(await delegator.check(handle, MAX_WAIT_SECS * 1000, signal)), handle };
}

function answerOf(progress: Progress): ToolOutput {
  if (progress.kind === 'pending') return { ...progress };
  const { assignedTo, ...rest } = progress;
  return { ...rest, assigned_to: assignedTo };
}
