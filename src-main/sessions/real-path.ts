import { readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, parse, resolve, sep } from 'node:path';

/** As in Linux; a longer way is a loop. */
const MAX_LINKS = 40;
/** No system opens a longer path, so there is nothing to follow. */
const MAX_PATH_CHARS = 4096;
const SEPARATORS = sep === '/' ? /\//g : /[/\\]/g;

/**
 * Where a path leads once links are followed, whether or not a file is there yet.
 * Synchronous, so that calls reach the gate in the order in which they were asked.
 */
export function realPathOf(folder: string, path: string): string {
  // Not `resolve`, which would cancel a link against the `..` after it.
  const whole = isAbsolute(path) ? path : folder + sep + path;
  const found = path.length > MAX_PATH_CHARS ? undefined : (existing(whole) ?? follow(whole));
  // A way that cannot be followed is taken to lead out of every folder.
  return found ?? resolve(sep, whole.replace(SEPARATORS, '_'));
}

/** One name at a time, as the system does it. */
function follow(whole: string): string | undefined {
  let here: string = sep;
  const ahead: string[] = [];
  const turnTo = (way: string): void => {
    const { root } = parse(way);
    here = resolve(here, root);
    ahead.push(...way.slice(root.length).split(SEPARATORS).reverse());
  };
  turnTo(whole);
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const next = join(here, name);
    try {
      turnTo(readlinkSync(next));
      if (++links > MAX_LINKS) return undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENAMETOOLONG') return undefined;
      here = code === 'ENOENT' ? join(existing(here) ?? here, name) : next;
    }
  }
  return existing(here) ?? here;
}

/** In the letter case that it has on disk. */
function existing(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
