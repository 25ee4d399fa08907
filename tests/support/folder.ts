import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folders: string[] = [];

// At a test's end, a folder made after the fleet would go first, while agents still write in it.
afterAll(() => Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))));

/** A folder that is removed after the file's last test. */
export async function temporaryFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'flotilla-')));
  folders.push(folder);
  return folder;
}
