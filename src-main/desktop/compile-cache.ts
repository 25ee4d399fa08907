import { hash } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';

const TAG_LENGTH = 12;

/**
 * What is imported from now on is compiled only at the first launch of this `installation`.
 * Node keeps an entry for each path and removes none, while each version, and each launch of an
 * AppImage, has new paths. So this then removes what other installations left, if it can.
 */
export async function cacheCompiledCode(folder: string, installation: string): Promise<void> {
  const tag = hash('sha256', installation).slice(0, TAG_LENGTH);
  enableCompileCache(join(folder, tag));
  try {
    const stale = (await readdir(folder)).filter((name) => name !== tag);
    await Promise.all(stale.map((name) => rm(join(folder, name), { recursive: true })));
  } catch {
    // The next launch tries again.
  }
}
