import { basename, isAbsolute, sep } from 'node:path';
import type { Call } from './call.ts';
import { operandsIfHarmless } from './harmless.ts';
import { isInside } from './paths.ts';

/** An edit here runs commands later, so it is never a plain edit. */
const TOOL_SETTINGS = ['.git', '.husky', '.vscode', '.envrc', '.env'];
/** Git takes any folder with this file for a repository, and runs what its `config` names. */
const REPOSITORY_MARK = /^HEAD$/i;
/** In the arguments of a search that names no path: a pattern that starts or climbs outside. */
const OUTWARD_PATTERN = /"(\/|~|[A-Za-z]:\\)|\.\.[/\\]/;

/** What a call does, as far as can be told before it runs. */
export interface Reach {
  readonly effect: 'none' | 'reads' | 'edits' | 'anything';
  /** Where its paths really lead. */
  readonly paths: readonly string[];
  /** It stays within the thread's folder. */
  readonly inside: boolean;
}

/**
 * `locate` turns a path, which may be relative to the folder, into a real and absolute one.
 * `agentSettings` names the files and folders in which an edit could change an agent's rights.
 */
export function reachOf(
  call: Call,
  locate: (path: string) => string,
  agentSettings: readonly string[],
): Reach {
  const folder = locate('.');
  const operands =
    call.command === undefined || call.opaque ? undefined : operandsIfHarmless(call.command);
  const paths = [...call.paths, ...(operands ?? [])].map(locate);
  const inside = paths.every((path) => isInside(folder, path));

  // Some agents call a command a read; only the command itself can show that.
  if (call.command !== undefined) {
    // Its paths may name the folder that it runs in, where its operands lead elsewhere.
    const places = call.paths.filter((path) => locate(path) !== folder);
    const strays = places.some((place) =>
      operands?.some(
        (operand) => !isAbsolute(operand) && !isInside(folder, locate(place + sep + operand)),
      ),
    );
    // Plain edits can make a subfolder a bare repository, whose settings name programs to run.
    const otherRepository =
      places.length > 0 && /^\W*git\b/.test(call.command.replace(/['"]/g, ''));
    const reads =
      operands !== undefined && !otherRepository && (call.kind === 'shell' || call.kind === 'read');
    return { effect: reads ? 'reads' : 'anything', paths, inside: reads && inside && !strays };
  }
  switch (call.kind) {
    case 'think':
    case 'delegate':
      return { effect: 'none', paths, inside: true };
    case 'read': {
      const named =
        paths.length > 0 || (call.input !== undefined && !OUTWARD_PATTERN.test(call.input));
      return { effect: 'reads', paths, inside: inside && named };
    }
    case 'edit': {
      const parts = paths.flatMap((path) => path.slice(folder.length).split(sep));
      const settings = [...TOOL_SETTINGS, ...agentSettings];
      const plain =
        paths.length > 0 &&
        !parts.some((part) => settings.includes(part.toLowerCase())) &&
        !paths.some((path) => REPOSITORY_MARK.test(basename(path)));
      return { effect: 'edits', paths, inside: inside && plain };
    }
    default:
      return { effect: 'anything', paths, inside: false };
  }
}
