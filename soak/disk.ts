import { execFileSync, spawnSync } from 'node:child_process';
import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';

const OWN_MOUNTS = ['--map-root-user', '--mount'];
const HAS_OWN_MOUNTS = 'SOAK_HAS_OWN_MOUNTS';
const BALLAST = Buffer.alloc(1024 * 1024);

/** Runs this program again where it may mount, and nobody else sees it. Returns if it cannot. */
export function enterOwnMounts(): void {
  if (process.env[HAS_OWN_MOUNTS]) return;
  if (spawnSync('unshare', [...OWN_MOUNTS, 'mount', '-t', 'tmpfs', 'none', '/mnt']).status !== 0)
    return;
  process.execve?.(which.sync('unshare'), ['unshare', ...OWN_MOUNTS, ...process.argv], {
    ...process.env,
    [HAS_OWN_MOUNTS]: '1',
  });
}

/** A small disk in memory, which can be filled at no risk to the real one. */
export class Disk implements Disposable {
  readonly #folder: string;

  /** Absent where mounting is not allowed. */
  static mount(folder: string, mebibytes: number): Disk | undefined {
    if (!process.env[HAS_OWN_MOUNTS]) return undefined;
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${mebibytes}m`, 'none', folder]);
    return new Disk(folder);
  }

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** It is full until the result is disposed of. */
  async fill(): Promise<AsyncDisposable> {
    const file = join(this.#folder, 'ballast');
    try {
      for (;;) await appendFile(file, BALLAST);
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
    return { [Symbol.asyncDispose]: () => rm(file, { force: true }) };
  }

  [Symbol.dispose](): void {
    execFileSync('umount', ['--lazy', this.#folder]);
  }
}

export function isDiskFull(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ENOSPC';
}
