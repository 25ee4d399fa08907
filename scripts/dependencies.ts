import { existsSync, readFileSync } from 'node:fs';
import { Refusal } from '../src-main/base/refusal.ts';
import { node, run } from './steps.ts';

type Packages = Partial<Record<string, { version?: string; optional?: boolean }>>;

/** Makes node_modules match the lock file. Costs nothing when it already does. */
export async function installDependencies(): Promise<void> {
  const installed = packagesIn('node_modules/.package-lock.json');
  const upToDate = Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' || wanted?.optional === true || installed[path]?.version === wanted?.version,
  );
  if (upToDate) return;
  refuseLinkedClone(process.env);
  console.error('Installing dependencies into node_modules');
  // `npm install --global` of a git URL gets here too, and hands its settings down.
  const here = ['--global=false', '--prefix=.'];
  // No dependency needs its script, and our own `prepare` would lead back here.
  const plain = ['--ignore-scripts', '--no-save', '--no-audit', '--no-fund'];
  const args = ['install', ...here, ...plain, '--include=dev'];
  const npm = process.env.npm_execpath;
  await (npm ? node(npm, ...args) : run('npm', ...args));
}

/** Installing globally from git, npm links its temporary clone into place, and then deletes it. */
function refuseLinkedClone(env: NodeJS.ProcessEnv): void {
  const inNpmsClone = env._PACOTE_NO_PREPARE_ !== undefined;
  if (inNpmsClone && env.npm_config_global === 'true' && env.npm_config_install_links !== 'true') {
    throw new Refusal('invalid', 'To install globally from git, npm needs --install-links.');
  }
}

function packagesIn(lockFile: string): Packages {
  if (!existsSync(lockFile)) return {};
  return (JSON.parse(readFileSync(lockFile, 'utf8')) as { packages: Packages }).packages;
}
