import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import type { Home } from '../base/home.ts';
import type { Call } from './call.ts';
import { isInside } from './paths.ts';

const QUOTING = /["'\\]/g;
const WORD_BREAKS = /[\s;&|<>()`=,:]+/;
const USER_HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const FLOTILLA_HOME = /^(\$FLOTILLA_HOME|\$\{FLOTILLA_HOME\})(?=\/|$)/;

/**
 * Whether a call names Flotilla's own configuration, database or admin key. This catches an agent
 * that goes there in the open; a shell has other ways, which is why the gate is no sandbox.
 */
export function namesOwnFiles(call: Call, cwd: string, home: Home): boolean {
  const { workspace, settingsFile, adapters, state, database, adminFile } = home;
  const own = [workspace, settingsFile, adapters, state, database, `${database}-wal`, adminFile];
  const isOwn = (path: string): boolean => own.some((place) => isInside(place, path));
  if (call.paths.some(isOwn)) return true;

  // What an edit writes may mention any path; only where it writes counts.
  const text = (call.command ?? (call.kind === 'edit' ? '' : call.input) ?? '').replace(
    QUOTING,
    '',
  );
  if (own.some((place) => mentions(text, place))) return true;
  if (call.command === undefined) return false;

  // Only a word with one of these names in it can lead there, and a command may have very many.
  const names = [...own, home.root].map((place) => basename(place));
  return [...new Set(text.split(WORD_BREAKS))]
    .map((word) => word.replace(USER_HOME, homedir).replace(FLOTILLA_HOME, () => home.root))
    .filter((word) => names.some((name) => word.includes(name)))
    .map((word) => resolve(cwd, word))
    .some((path) => isOwn(path) || (path === home.root && path !== cwd));
}

/** Finds a path that holds spaces, as the usual home on macOS does, also after a `~`. */
function mentions(text: string, path: string): boolean {
  const form = path.includes(' ') ? path.replace(homedir(), '') : path;
  const [, ...afterEach] = text.split(form.replace(QUOTING, ''));
  return afterEach.some((after) => !/^[\w.-]/.test(after));
}
