// Writes a preset's pins, from which Flotilla installs its adapter.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { npmPath, resourcePath } from '../src-main/base/programs.ts';
import { PRESET_NAMES, PRESETS } from '../src-main/runtimes/acp/presets/index.ts';
import { node } from './steps.ts';

/** The lock file names no host, so that each user's own registry serves the packages. */
const LOCK_ONLY = ['--package-lock-only', '--omit-lockfile-registry-resolved', '--no-audit'];

const [wanted, version] = process.argv.slice(2);
const name = PRESET_NAMES.find((known) => known === wanted);
if (!name || !version) {
  console.error(`Usage: node scripts/pin-adapter.ts ${PRESET_NAMES.join('|')} VERSION`);
  process.exit(1);
}

const folder = resourcePath('adapters', name);
const manifest = {
  name: `flotilla-adapter-${name}`,
  private: true,
  dependencies: { [PRESETS[name].adapter.package]: version },
};
await mkdir(folder, { recursive: true });
await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
process.chdir(folder);
await node(npmPath(), 'install', ...LOCK_ONLY);
