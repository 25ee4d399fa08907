// `npm run test:package [-- deb | npm]`. It installs on this machine, and removes what it installed.
import { spawnSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { debFile } from '../../scripts/packaging/deb.ts';
import { run } from '../../scripts/steps.ts';
import { inheritable } from '../../src-main/base/process/environment.ts';
import { PRESETS } from '../../src-main/runtimes/acp/presets/index.ts';
import { isolation } from '../support/real-agent.ts';
import { output, startFlotilla } from './running.ts';
import { ADAPTERS, handOver, newcomer, USER, USER_HOME } from './user.ts';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '-c', 'tests/package/vitest.config.ts'];
const NETWORK_SETTINGS = /PROXY|CERT/i;

async function checkDeb() {
  if (process.getuid?.() !== 0) throw new Error('This installs a package, and so needs root.');
  if (spawnSync('dpkg', ['--status', 'flotilla']).status === 0) {
    throw new Error('Flotilla is installed here. This would replace it and then remove it.');
  }
  await using made = new AsyncDisposableStack();
  made.defer(() => run('dpkg', '--purge', 'flotilla'));
  await run('dpkg', '--install', debFile());
  await run('useradd', '--create-home', '--home-dir', USER_HOME, '--user-group', USER);
  made.defer(() => run('userdel', '--force', '--remove', USER));

  await installAdapters();
  const [program, ...args] = [...isolation(), process.execPath, ...VITEST, 'deb.check'];
  await run(program, ...args);
}

/** With the package's own npm. Everything after this runs with no network. */
async function installAdapters() {
  const user = newcomer();
  handOver(user.cwd);
  const network = Object.entries(inheritable(process.env)).filter(([name]) =>
    NETWORK_SETTINGS.test(name),
  );
  const npm_config_registry = await output(['npm', 'config', 'get', 'registry']);
  const env = { ...Object.fromEntries(network), npm_config_registry, ...user.env };
  await using _fleet = await startFlotilla(['flotilla', 'serve'], { ...user, env });
  for (const preset of Object.keys(PRESETS)) {
    console.log(await output(['flotilla', 'install', preset], user));
  }
  renameSync(user.home.adapters, ADAPTERS);
}

const [only] = process.argv.slice(2);
if (only !== 'npm') await checkDeb();
if (only !== 'deb') await run(process.execPath, ...VITEST, 'npm.check');
