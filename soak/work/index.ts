import { a2aTask } from './a2a.ts';
import type { Job } from './job.ts';
import { restToWorker, schedule, settings, workflow } from './operator.ts';
import { mcpToServer, mcpToWorker } from './outside-agent.ts';
import { pauseAll } from './pause-all.ts';
import { askingSession, debugElsewhere, debugLocal, litteringSession } from './sessions.ts';
import { BACKGROUND, CHECKPOINTED, GATEWAY, LINKED, MODEL, SHELL, TREE } from './subjects.ts';
import { webhook } from './webhook.ts';
import { wireToSession, wireToWorker } from './wire.ts';
import { worktree } from './worktree.ts';

/** Does its jobs one at a time, in shuffled order, with a rest after each. */
export interface Lane {
  readonly jobs: Readonly<Record<string, Job>>;
  readonly restMs: number;
}

/** These count on no pause, so they run in every round. */
const TRAFFIC: readonly Lane[] = [
  { restMs: 20, jobs: { '/cp to a worker': wireToWorker } },
  { restMs: 20, jobs: { '/cp to a worker': wireToWorker } },
  { restMs: 200, jobs: { 'REST to a worker': restToWorker, '/mcp to a worker': mcpToWorker } },
  { restMs: 500, jobs: { '/mcp to a server': mcpToServer, 'saved settings': settings, schedule } },
  { restMs: 500, jobs: { 'A2A task': a2aTask, webhook } },
  { restMs: 1500, jobs: { '/cp to a session': wireToSession, workflow, worktree } },
];

export const DEBUGGING: readonly Lane[] = [
  ...TRAFFIC,
  {
    restMs: 500,
    jobs: {
      'session, stepped': debugLocal(SHELL),
      'session, in the background': debugLocal(BACKGROUND),
      'session, on the gateway': debugLocal(GATEWAY),
      'session, asking': askingSession,
    },
  },
  {
    restMs: 1000,
    jobs: {
      'client library, stepped': debugElsewhere(CHECKPOINTED),
      'link, stepped': debugElsewhere(LINKED),
    },
  },
  {
    restMs: 1000,
    jobs: {
      // A step that a waiting parent has not spent would outlast the pause that is observed.
      'session, delegating': debugLocal(TREE, { steps: false }),
      'session, littering': litteringSession,
      'model agent, stepped': debugLocal(MODEL),
    },
  },
];

/** Resume all lifts every pause, so it cannot share a round with the jobs that debug a session. */
export const PAUSING_ALL: readonly Lane[] = [
  ...TRAFFIC,
  { restMs: 500, jobs: { 'Pause all': pauseAll } },
];
