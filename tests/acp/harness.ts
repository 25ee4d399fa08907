import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import type { Call, Verdict } from '../../src-main/gate/call.ts';
import { AcpRuntime } from '../../src-main/runtimes/acp/runtime.ts';
import { agentSchema } from '../../src-main/runtimes/agent-schema.ts';
import type { AgentUpdate } from '../../src-main/sessions/driver.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { sandbox, silentLog } from '../support/agents/sandbox.ts';

export const SECRET = 'hunter2-hunter2';

export function openRuntime(root: string) {
  const mask = new Mask();
  mask.add(SECRET);
  const bus = new Bus((error) => expect.unreachable(String(error)));
  const owned = new AsyncDisposableStack();
  const spawner = owned.use(new Spawner({ clock: systemClock, log: silentLog }));
  const runtime = new AcpRuntime({
    home: homeAt(root),
    bus,
    clock: systemClock,
    spawner,
    mask,
    expand: (text) => text.replaceAll('${secret:key}', SECRET),
  });
  owned.use(runtime);
  return { runtime, bus, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Starts an agent behind a host that allows every call, or with `hold` waits to be told. */
export function drive(
  fields: object = {},
  { hold = false, conversation }: { hold?: boolean; conversation?: string } = {},
) {
  const cwd = sandbox();
  const opened = openRuntime(join(cwd, 'flotilla'));
  const entry = agentSchema.parse({ name: 'agent', command: scriptedAgentCommand, ...fields });
  const updates: AgentUpdate[] = [];
  const held: { call: Call; answer: (verdict: Verdict) => void }[] = [];
  const losses: string[] = [];
  const driver = opened.runtime.starter(entry)(
    { session: 's', cwd, conversation },
    {
      report: (update) => updates.push(update),
      ask: (call) =>
        new Promise((answer) => {
          if (hold) held.push({ call, answer });
          else answer({ decision: 'allow' });
        }),
      lost: (cause) => losses.push(cause),
    },
  );
  onTestFinished(async () => {
    await driver.stop();
    await opened[Symbol.asyncDispose]();
  });
  const calls = () => updates.filter((update) => update.type === 'call');
  return {
    cwd,
    driver,
    updates,
    losses,
    calls,
    said: () => updates.map((update) => (update.type === 'text' ? update.text : '')).join(''),
    /** Each change of status, in order. */
    statuses: () =>
      calls()
        .map(({ status }) => status)
        .filter((status, index, all) => status !== all[index - 1]),
    async nextHeld() {
      await expect.poll(() => held.length).toBeGreaterThan(0);
      return held.shift()!;
    },
  };
}
