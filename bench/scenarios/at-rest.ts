import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { _electron } from 'playwright';
import { packageRoot } from '../../src-main/base/programs.ts';
import { electronProgram, sandboxFlags } from '../../src-main/cli/electron-runtime.ts';
import { end, startDesktopSession } from '../../tests/support/desktop-session.ts';
import { launchApp } from '../../tests/support/desktop.ts';
import { homeForPeers } from '../contestants/flotilla.ts';
import { launch, temporaryFolder } from '../launch.ts';
import { cpuMillisecondsOf, mebibytesOf } from '../processes.ts';
import { inTurns } from '../rounds.ts';
import type { Scenario } from './scenario.ts';

const EMPTY_APP = join(import.meta.dirname, '../programs/empty-app.ts');
const AGENTS = 50;
const SETTLING_MS = 3000;
/** One whole period of the agents' heartbeats. */
const IDLE_MS = 15_000;
const IDLE_ROUNDS = 3;
/** V8 collects the garbage of the launch within the first minute. */
const COLLECTING_MS = 45_000;

declare const document: { readonly body: { readonly textContent: string } | null };

interface Started {
  readonly pid: number;
  readonly milliseconds: number;
}

export const atRest: Scenario = {
  title: 'Launch, and memory and CPU at rest',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const desktop = owned.use(await startDesktopSession());
    const env = { ...desktop.env, FLOTILLA_HOME: await temporaryFolder(owned) };
    const launchOnce = async (app: string): Promise<Started & { mebibytes: number }> => {
      await using running = new AsyncDisposableStack();
      const started = await start(running, app, env);
      await rest(SETTLING_MS);
      return { ...started, mebibytes: mebibytesOf(started.pid) };
    };
    const { ours, empty } = await inTurns(rounds, {
      ours: () => launchOnce(packageRoot),
      empty: () => launchOnce(EMPTY_APP),
    });

    const idleEmpty = await start(owned, EMPTY_APP, env);
    const { app, url } = owned.use(await launchApp({ home: await homeForPeers(owned) }));
    const workers = ['bench/programs/echo-worker.ts', new URL(url).host, String(AGENTS)];
    await launch(owned, workers, /registered/);
    await rest(COLLECTING_MS);
    const cpu = await inTurns(IDLE_ROUNDS, {
      both: () => Promise.all([idleShareOf(app.process().pid ?? NaN), idleShareOf(idleEmpty.pid)]),
    });

    const common = { against: 'Empty Electron app', goal: { atMost: 1.3 } };
    return [
      {
        ...common,
        work: 'Launch to a usable window',
        unit: 'ms',
        figures: ours.map(({ milliseconds }) => milliseconds),
        baseline: empty.map(({ milliseconds }) => milliseconds),
      },
      {
        ...common,
        work: 'Idle memory',
        unit: 'MiB',
        figures: ours.map(({ mebibytes }) => mebibytes),
        baseline: empty.map(({ mebibytes }) => mebibytes),
      },
      {
        ...common,
        work: `Idle CPU with ${AGENTS} agents connected`,
        unit: '% of a core',
        figures: cpu.both.map(([share]) => share),
        baseline: cpu.both.map(([, share]) => share),
        goal: { plus: 0.5 },
      },
    ];
  },
};

/** Flotilla shows the button only once its fleet has answered. */
async function start(
  owner: AsyncDisposableStack,
  folder: string,
  env: Record<string, string>,
): Promise<Started> {
  const began = performance.now();
  const args = [folder, ...sandboxFlags(), '--port', '0'];
  const app = await _electron.launch({ executablePath: electronProgram(), args, env });
  const { pid = NaN } = owner.adopt(app.process(), end);
  const page = await app.firstWindow();
  await page.waitForFunction(() => document.body?.textContent.includes('Start the demo'));
  return { pid, milliseconds: performance.now() - began };
}

async function idleShareOf(pid: number): Promise<number> {
  const before = cpuMillisecondsOf(pid);
  await rest(IDLE_MS);
  return (100 * (cpuMillisecondsOf(pid) - before)) / IDLE_MS;
}
