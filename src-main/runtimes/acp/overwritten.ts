import { readFile, stat } from 'node:fs/promises';
import type { FileDiff } from '../../gate/call.ts';

const MAX_SHOWN_BYTES = 1024 * 1024;

/** Agents describe a write over an existing file as a new file, which hides what would be lost. */
export function withOverwrittenText(diffs: readonly FileDiff[]): Promise<FileDiff[]> {
  return Promise.all(
    diffs.map(async (diff) => ({
      ...diff,
      before: diff.before ?? (await textOf(diff.path).catch(() => undefined)),
    })),
  );
}

async function textOf(path: string): Promise<string> {
  const file = await stat(path);
  return file.isFile() && file.size <= MAX_SHOWN_BYTES
    ? readFile(path, 'utf8')
    : `[Something of ${file.size} bytes is here already, and is not shown.]`;
}
