import type { Job } from './job.ts';
import { restToWorker, schedule, settings, workflow } from './operator.ts';
import { mcpToServer, mcpToWorker } from './outside-agent.ts';
import {
  askingSession,
  backgroundSession,
  checkpointedWork,
  gatewaySession,
  linkedWork,
  litteringSession,
  sessionTree,
  steppedSession,
} from './sessions.ts';
import { wireToSession, wireToWorker } from './wire.ts';

/** Does its jobs one at a time, in shuffled order, with a rest after each. */
export interface Lane {
  readonly jobs: Readonly<Record<string, Job>>;
  readonly restMs: number;
}

export const LANES: readonly Lane[] = [
  { restMs: 20, jobs: { '/cp to a worker': wireToWorker } },
  { restMs: 20, jobs: { '/cp to a worker': wireToWorker } },
  { restMs: 200, jobs: { 'REST to a worker': restToWorker, '/mcp to a worker': mcpToWorker } },
  {
    restMs: 500,
    jobs: { '/mcp to a server': mcpToServer, 'saved settings': settings, schedule },
  },
  {
    restMs: 500,
    jobs: {
      'session, stepped': steppedSession,
      'session, in the background': backgroundSession,
      'session, on the gateway': gatewaySession,
      'session, asking': askingSession,
    },
  },
  {
    restMs: 1000,
    jobs: { 'client library, stepped': checkpointedWork, 'link, stepped': linkedWork },
  },
  {
    restMs: 1000,
    jobs: {
      'session, delegating': sessionTree,
      'session, littering': litteringSession,
      '/cp to a session': wireToSession,
      workflow,
    },
  },
];
