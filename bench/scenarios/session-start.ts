import { once } from 'node:events';
import { mkdir, mkdtempDisposable, symlink } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { Adapters } from '../../src-main/runtimes/acp/adapters.ts';
import { PRESET_NAMES, PRESETS } from '../../src-main/runtimes/acp/presets/index.ts';
import { furnish, vendorEnv } from '../../tests/support/real-agent-vendors.ts';
import { scriptedModel } from '../../tests/support/scripted-model.ts';
import { promptBare, promptThrough, serveLocalAgents } from '../contestants/local.ts';
import { pairedRounds } from '../pairs.ts';
import { markdownTable } from '../table.ts';
import type { Scenario } from './scenario.ts';

/** Shared with the tests. */
const ADAPTERS = join(packageRoot, 'node_modules/.cache/flotilla/adapters');
/** Left to themselves these start a second process first, which Flotilla spares them. */
const NO_RELAUNCH = { GEMINI_CLI_NO_RELAUNCH: 'true', QWEN_CODE_NO_RELAUNCH: 'true' };

export const sessionStart: Scenario = {
  title: 'From starting a session to its first request to the model',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const home = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    const [cwd, flotillaHome] = [join(home, 'work'), join(home, 'flotilla')];
    const model = owned.use(scriptedModel());
    await once(model.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}`;
    furnish(
      home,
      flotillaHome,
      url,
      Object.fromEntries(PRESET_NAMES.map((preset) => [preset, { preset }])),
    );
    await Promise.all([mkdir(cwd), symlink(ADAPTERS, join(flotillaHome, 'adapters'))]);
    const spawner = owned.use(new Spawner({ clock, log: pino({ enabled: false }) }));
    const adapters = new Adapters(ADAPTERS, spawner, new Mask());
    // Of the user's variables, the agents get none.
    const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
    const plain = { PATH: '/usr/bin:/bin', SHELL: '/bin/sh', HOME: home };
    const api = await serveLocalAgents(owned, {
      ...unset,
      ...plain,
      FLOTILLA_HOME: flotillaHome,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`,
    });

    const rows: string[][] = [];
    for (const name of PRESET_NAMES) {
      await adapters.install(name, () => undefined);
      const { script } = await adapters.find(name);
      const { title, adapter } = PRESETS[name];
      const command = [
        ...(script.endsWith('.js') ? [process.execPath] : []),
        script,
        ...adapter.args,
      ];
      const env = { ...plain, ...NO_RELAUNCH, ...vendorEnv(url)[name] };
      const figures = await pairedRounds(rounds, {
        bare: () => secondsToModel(model, () => promptBare(command, { cwd, env })),
        flotilla: () => secondsToModel(model, () => promptThrough(api, name, cwd)),
        compare: (bare, flotilla) => flotilla / bare,
      });
      rows.push([title, ...figures]);
    }
    return markdownTable(['Agent', 'Bare adapter s', 'Flotilla s', 'Flotilla ÷ bare'], rows);
  },
};

async function secondsToModel(model: Server, prompt: () => Promise<string>): Promise<number> {
  const start = performance.now();
  let reached = Infinity;
  const note = ({ method }: { method?: string }): void => {
    if (method === 'POST') reached = Math.min(reached, performance.now());
  };
  model.on('request', note);
  const said = await prompt();
  model.off('request', note);
  if (!said.includes('Done.')) throw new Error("the model's answer did not arrive");
  return (reached - start) / 1000;
}
