import { mkdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Home } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';

export function expandFolder(typed: string): string {
  const folder = typed.replace(/^~(?=[/\\]|$)/, homedir);
  return isAbsolute(folder) ? resolve(folder) : folder;
}

/** A session that is given no folder works in a scratch folder of its own. */
export function sessionFolder(home: Home, session: string, typed?: string): string {
  return expandFolder(typed ?? join(home.scratch, session));
}

/** Makes a scratch folder; any other must be there already, since a typo should not become one. */
export async function prepareFolder(folder: string, home: Home): Promise<void> {
  if (!isAbsolute(folder)) {
    throw new Refusal('invalid', `cwd must be an absolute path or start with ~, not ${folder}`);
  }
  if (isInside(home.scratch, folder)) await mkdir(folder, { recursive: true });
  const found = await stat(folder).catch(() => undefined);
  if (!found?.isDirectory()) throw new Refusal('invalid', `cwd ${folder} is not a folder`);
}
