import { expect, onTestFinished } from 'vitest';
import {
  joinAsPrimary,
  joinAsWorker,
  type Agent,
  type Task,
  type WorkerOptions,
} from '../../src-client/index.ts';
import { startTestFleet } from '../support/fleet.ts';
import { settingsWith } from '../wire/plane.ts';

export const identity = (name: string, type = 'worker') => ({
  key: `${name}-key-for-tests-0123456789`,
  namespace: 'local',
  name,
  type,
});

export const SETTINGS = (extra = '') =>
  settingsWith(extra, [identity('boss', 'primary'), identity('w1'), identity('w2')]);

export const wireUrl = (port: number) => `ws://127.0.0.1:${port}/cp`;

export function owned(agent: Agent) {
  onTestFinished(() => agent.close());
  return agent;
}

/** A worker whose tasks the test drives by hand. */
export async function puppet(options: WorkerOptions) {
  const arrived: (Task & { finish: (result: string) => void })[] = [];
  const work = (task: Task) => new Promise<string>((finish) => arrived.push({ ...task, finish }));
  return {
    agent: owned(await joinAsWorker(work, { onRetry: () => undefined, ...options })),
    next: async () => {
      await expect.poll(() => arrived.length, { interval: 5 }).toBeGreaterThan(0);
      return arrived.shift()!;
    },
  };
}

/** A fleet that knows `boss`, `w1` and `w2`, with `boss` joined. */
export async function joined(extra?: string, agents?: Record<string, object>) {
  const fleet = await startTestFleet({ settings: SETTINGS(extra), agents });
  const as = (name: string) => ({
    ...identity(name),
    url: wireUrl(fleet.port),
    onRetry: () => undefined,
  });
  const boss = owned(await joinAsPrimary({ ...as('boss'), extensions: ['progress'] }));
  return { ...fleet, as, boss };
}
