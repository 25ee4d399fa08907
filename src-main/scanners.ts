import type { Scanners } from './cli/validate.ts';
import { KINDS } from './kinds.ts';
import type { Named } from './registry/entry-file.ts';
import { EntryFolder } from './registry/folder.ts';
import type { Kind } from './registry/kind.ts';

const kinds: readonly Pick<Kind<Named>, 'unit' | 'schema'>[] = KINDS;

/** For `flotilla validate`, which reads each kind's folder as the fleet does. */
export const SCANNERS: Scanners = new Map(
  kinds.map(({ unit, schema }) => [unit, (path) => new EntryFolder(path, schema).scan()]),
);
