import { z } from 'zod';
import type { FileDiff } from '../../gate/call.ts';

const PATCH_HEADER = /^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$/m;

const text = z.string().optional().catch(undefined);
const editInput = z.object({
  file_path: text,
  filePath: text,
  content: text,
  old_string: text,
  oldString: text,
  new_string: text,
  newString: text,
  command: text,
  patchText: text,
});

/** What an edit's arguments say that it will do, for agents that send no diff before it runs. */
export function intendedEdits(input: unknown): FileDiff[] {
  const given = editInput.safeParse(input).data ?? {};
  const patch = given.patchText ?? given.command;
  const path = given.file_path ?? given.filePath;
  const after = given.content ?? given.new_string ?? given.newString;
  const before = given.old_string ?? given.oldString;
  return [
    ...(patch === undefined ? [] : editsInPatch(patch)),
    ...(path === undefined || after === undefined ? [] : [{ path, before, after }]),
  ];
}

/** OpenAI's patch format, which Codex and OpenCode share. */
function editsInPatch(patch: string): FileDiff[] {
  const [, ...parts] = patch.split(PATCH_HEADER);
  return parts.flatMap((path, index) => {
    if (index % 2 === 1) return [];
    const lines = parts[index + 1]?.split('\n') ?? [];
    const side = (marks: RegExp): string =>
      lines.map((line) => (marks.test(line) ? `${line.slice(1)}\n` : '')).join('');
    return { path, before: side(/^[ -]/) || undefined, after: side(/^[ +]/) };
  });
}
