import { stringify } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';

const identity = (name: string, type: string, namespace = 'prod') => ({
  key: `${name}-key-for-tests-0123456789`,
  namespace,
  name,
  type,
});

export const AGENTS = {
  boss: identity('boss', 'primary'),
  w1: identity('w1', 'worker'),
  w2: identity('w2', 'worker'),
  /** Has room for more work than fits in its queue. */
  big: { ...identity('big', 'worker'), max_delegated_sessions_cap: 2000 },
  eye: identity('eye', 'observer'),
  outsider: identity('outsider', 'worker', 'dev'),
};

type Name = keyof typeof AGENTS;

export function settingsWith(extra: string, agents: object[] = Object.values(AGENTS)) {
  return `${extra}\n${stringify({ agents })}`;
}

/** A fleet that knows {@link AGENTS}. It and its clients end with the test. */
export async function startPlane(extraSettings = '') {
  const fleet = await startTestFleet({ settings: settingsWith(extraSettings) });
  const clients = new DisposableStack();
  onTestFinished(() => {
    clients.dispose();
  });
  return {
    ...fleet,
    connect: async (name: Name) => clients.use(await DialIn.connect(fleet.url, AGENTS[name].key)),
    join: async (name: Name, overrides: object = {}) => {
      const capacity = name === 'big' ? { max_delegated_sessions: 2000 } : {};
      const claims = { ...capacity, ...overrides };
      return clients.use(await DialIn.register(fleet.url, AGENTS[name], claims));
    },
  };
}
