import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Home } from '../base/home.ts';
import type { Call } from './call.ts';
import { isInside } from './paths.ts';

const WORD_BREAKS = /[\s;&|<>()`=,:]+/;
const USER_HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const FLOTILLA_HOME = /^(\$FLOTILLA_HOME|\$\{FLOTILLA_HOME\})(?=\/|$)/;

/**
 * Whether a call names Flotilla's own configuration, database or admin key. This catches an agent
 * that goes there in the open; a shell has other ways, which is why the gate is no sandbox.
 */
export function namesOwnFiles(call: Call, cwd: string, home: Home): boolean {
  const isOwn = (path: string): boolean =>
    isInside(home.workspace, path) ||
    isInside(home.adapters, path) ||
    isInside(home.state, path) ||
    path.startsWith(home.database) ||
    path === home.adminFile;
  if (call.paths.some(isOwn)) return true;

  // What an edit writes may mention any path; only where it writes counts.
  const text = (call.command ?? (call.kind === 'edit' ? '' : call.input) ?? '').replace(
    /["'\\]/g,
    '',
  );
  if ([home.workspace, home.database, home.adminFile].some((own) => mentions(text, own)))
    return true;
  return text
    .split(WORD_BREAKS)
    .filter((word) => word !== '' && call.command !== undefined)
    .map((word) => word.replace(USER_HOME, homedir).replace(FLOTILLA_HOME, () => home.root))
    .some((word) => isOwn(resolve(cwd, word)));
}

/** Finds a path that holds spaces, as the usual home on macOS does. */
function mentions(text: string, path: string): boolean {
  const forms = [path, path.replace(homedir(), '')].filter(
    (form) => form.includes(' ') || form === path,
  );
  return forms.some((form) =>
    text
      .split(form.replaceAll('\\', ''))
      .slice(1)
      .some((after) => !/^[\w.-]/.test(after)),
  );
}
