import { realpathSync, readlinkSync } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Home } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';

/** As in Linux; a longer way is a loop. */
const MAX_LINKS = 40;
/** No system opens a longer path, so there is nothing to follow. */
const MAX_PATH_CHARS = 4096;

export function expandFolder(typed: string): string {
  const folder = typed.replace(/^~(?=[/\\]|$)/, homedir);
  return isAbsolute(folder) ? resolve(folder) : folder;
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

/**
 * Where a path leads once links are followed, whether or not a file is there yet.
 * Synchronous, so that calls reach the gate in the order in which they were asked.
 */
export function realPathOf(folder: string, path: string, links = 0): string {
  // Not `resolve`, which would cancel a link against the `..` after it.
  const whole = isAbsolute(path) ? path : folder + sep + path;
  if (whole.length > MAX_PATH_CHARS) return resolve(whole);
  try {
    return realpathSync.native(whole);
  } catch {
    if (dirname(whole) === whole) return whole;
  }
  const parent = realPathOf(folder, dirname(whole), links);
  const last = join(parent, basename(whole));
  try {
    return links < MAX_LINKS ? realPathOf(parent, readlinkSync(last), links + 1) : last;
  } catch {
    return last;
  }
}
