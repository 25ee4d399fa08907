import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed when the test ends. */
export async function temporaryFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'flotilla-')));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
