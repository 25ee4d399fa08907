import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Configuration, by `unit/name`. */
export type Entries = Readonly<Record<string, object>>;

export async function writeEntries(workspace: string, entries: Entries): Promise<void> {
  for (const [place, entry] of Object.entries(entries)) {
    const file = join(workspace, `${place}.yaml`);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify(entry));
  }
}

/** An entry's `command` for one of the benchmark's own programs. */
export function programCommand(name: string, ...args: string[]): string[] {
  return [process.execPath, join(import.meta.dirname, `programs/${name}.ts`), ...args];
}
