import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** The one folder outside the checkout into which set-up puts runtimes. */
function cacheFolder() {
  const chosen = process.env.XDG_CACHE_HOME ?? '';
  return join(chosen === '' ? join(homedir(), '.cache') : chosen, 'flotilla');
}

/**
 * Runs a micromamba command against conda-forge alone, and returns what it printed.
 * @param {...string} args
 * @returns {string}
 */
export function micromamba(...args) {
  return execFileSync('micromamba', [...args, '--override-channels', '-c', 'conda-forge'], {
    encoding: 'utf8',
    maxBuffer: MAX_OUTPUT_BYTES,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: {
      ...process.env,
      MAMBA_ROOT_PREFIX: join(cacheFolder(), 'micromamba'),
    },
  });
}

/**
 * Returns a folder of the cache, making it first if need be. It appears whole or not at all,
 * so an interrupted or concurrent set-up does no harm.
 * @param {string} name
 * @param {string} description What the person is told is being installed.
 * @param {(staging: string, folder: string) => string} make Works in `staging`, and returns what
 *   is to become `folder`.
 * @returns {string}
 */
export function cached(name, description, make) {
  const folder = join(cacheFolder(), name);
  if (existsSync(folder)) return folder;
  console.error(`Installing ${description} into ${folder}`);
  mkdirSync(cacheFolder(), { recursive: true });
  const staging = mkdtempSync(`${folder}-staging-`);
  try {
    const made = make(staging, folder);
    if (!existsSync(folder)) renameSync(made, folder);
    return folder;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
