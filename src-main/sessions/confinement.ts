import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../base/refusal.ts';
import type { Call } from '../gate/call.ts';
import { isInside } from '../gate/paths.ts';
import type { Reach } from '../gate/reach.ts';
import type { Confinement } from '../plane/delegation.ts';
import { realPathOf } from './real-path.ts';

export const WEAK_GATE =
  'This work is confined, and the agent started with a gate that does not stop every call.';

export function contains({ folder }: Confinement, path: string): boolean {
  return isInside(realPathOf(folder, '.'), realPathOf(folder, path));
}

export function requireInside(confinement: Confinement, folder: string): void {
  if (contains(confinement, folder)) return;
  throw new Refusal('denied', `${folder} is outside ${confinement.folder}, where this work stays.`);
}

/** Why confined work may not make a call. Nobody is asked, and no grant changes it. */
export function objectionTo(
  { folder, approval }: Confinement,
  { command = '' }: Call,
  { effect, inside }: Reach,
): string | undefined {
  if (effect === 'none') return undefined;
  if (effect !== 'reads' && approval === 'read-only') return 'This work is read-only.';
  // Where a command leads cannot be told, so that is for the person to judge.
  if (effect === 'anything') return undefined;
  // Git shows the whole repository, even from a folder deep inside it.
  const runsGit = /^\s*git\s/.test(command.replace(/["']/g, ''));
  const strays = !inside || (runsGit && !existsSync(join(folder, '.git')));
  return strays ? `This work is confined to ${folder}.` : undefined;
}
