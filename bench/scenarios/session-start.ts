import { mkdir, symlink } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import { pino } from 'pino';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { Adapters } from '../../src-main/runtimes/acp/adapters.ts';
import { PRESET_NAMES, PRESETS } from '../../src-main/runtimes/acp/presets/index.ts';
import { furnish, vendorEnv } from '../../tests/support/real-agent-vendors.ts';
import { startScriptedModel } from '../../tests/support/scripted-model.ts';
import { promptBare, promptThrough, serve } from '../contestants/local.ts';
import { temporaryFolder } from '../launch.ts';
import { inTurns } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

/** Shared with the tests. */
const ADAPTERS = join(packageRoot, 'node_modules/.cache/flotilla/adapters');
/** Left to themselves these start a second process first, which Flotilla spares them. */
const NO_RELAUNCH = { GEMINI_CLI_NO_RELAUNCH: 'true', QWEN_CODE_NO_RELAUNCH: 'true' };

export const sessionStart: Scenario = {
  title: 'From starting a session to its first request to the model',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const home = await temporaryFolder(owned);
    const [cwd, flotillaHome] = [join(home, 'work'), join(home, 'flotilla')];
    const { server: model, url } = owned.use(await startScriptedModel());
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
    const { api } = await serve(owned, { ...unset, ...plain, FLOTILLA_HOME: flotillaHome });

    const rows: Row[] = [];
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
      const times = await inTurns(rounds, {
        bare: () => secondsToModel(model, () => promptBare(command, { cwd, env })),
        flotilla: () => secondsToModel(model, () => promptThrough(api, name, cwd)),
      });
      rows.push({
        work: `Starting ${title}`,
        unit: 's',
        figures: times.flotilla,
        against: 'Bare adapter',
        baseline: times.bare,
        goal: { atMost: 1.1 },
      });
    }
    return rows;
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
