import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** The one folder outside the checkout into which set-up puts runtimes. */
function cacheFolder(): string {
  const chosen = process.env.XDG_CACHE_HOME ?? '';
  return join(chosen === '' ? join(homedir(), '.cache') : chosen, 'flotilla');
}

/** Runs a micromamba command against conda-forge alone, and returns what it printed. */
export function micromamba(...args: string[]): string {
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
 * `make` works in a staging folder, and returns what is to be kept.
 */
export function cached(
  name: string,
  description: string,
  make: (staging: string) => string,
): string {
  const folder = join(cacheFolder(), name);
  if (existsSync(folder)) return folder;
  console.error(`Installing ${description} into ${folder}`);
  mkdirSync(cacheFolder(), { recursive: true });
  const staging = mkdtempSync(`${folder}-staging-`);
  try {
    const made = make(staging);
    if (!existsSync(folder)) renameSync(made, folder);
    return folder;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
