import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { Home } from './home.ts';
import { Refusal } from './refusal.ts';

/** How the CLI finds the running fleet. A key that came from the environment is left out. */
export interface AdminAccess {
  readonly url: string;
  readonly key?: string;
}

export async function writeAdminFile(home: Home, access: AdminAccess): Promise<void> {
  await writeFileAtomic(home.adminFile, JSON.stringify(access), { mode: 0o600, fsync: false });
}

export async function removeAdminFile(home: Home): Promise<void> {
  await rm(home.adminFile, { force: true });
}

export async function readAdminFile(home: Home): Promise<AdminAccess> {
  const text = await readFile(home.adminFile, 'utf8').catch(() => {
    throw new Refusal('unavailable', `No Flotilla is running for ${home.root}.`);
  });
  return JSON.parse(text) as AdminAccess;
}
