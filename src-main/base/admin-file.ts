import { readFile, rm } from 'node:fs/promises';
import type { Home } from './home.ts';
import { Refusal } from './refusal.ts';

/** How the CLI finds the running fleet. A key that came from the environment is left out. */
export interface AdminAccess {
  readonly url: string;
  readonly key?: string;
}

export async function writeAdminFile(home: Home, access: AdminAccess): Promise<void> {
  // Loaded here, since every command reads this file and none writes it.
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(home.adminFile, JSON.stringify(access), { mode: 0o600, fsync: false });
}

export async function removeAdminFile(home: Home): Promise<void> {
  await rm(home.adminFile, { force: true });
}

export function notRunning({ root }: Home): Refusal {
  const remedy = 'Start one with `flotilla` or `flotilla serve`.';
  return new Refusal('unreachable', `No Flotilla is running for ${root}. ${remedy}`);
}

export async function readAdminFile(home: Home): Promise<AdminAccess> {
  const text = await readFile(home.adminFile, 'utf8').catch(() => {
    throw notRunning(home);
  });
  return JSON.parse(text) as AdminAccess;
}
