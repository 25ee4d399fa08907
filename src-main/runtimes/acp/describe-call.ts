import { resolve } from 'node:path';
import type { ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import type { Call, CallKind, FileDiff } from '../../gate/call.ts';

const KINDS: Record<ToolKind, CallKind> = {
  read: 'read',
  search: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  execute: 'shell',
  fetch: 'fetch',
  think: 'think',
  switch_mode: 'other',
  other: 'other',
};

/** Agents name their arguments as they like; these are the usual names. */
const COMMAND_ARGUMENTS = ['command', 'cmd'];
const PATH_ARGUMENTS = ['path', 'file_path', 'filePath', 'notebook_path'];

/** Adds an update to what is known of a call. What the update leaves out stays as it was. */
export function describeCall(known: Call | undefined, update: ToolCallUpdate, cwd: string): Call {
  const { toolCallId: id, rawInput } = update;
  const kind = update.kind ? KINDS[update.kind] : (known?.kind ?? 'other');
  const command = argumentsNamed(COMMAND_ARGUMENTS, rawInput)[0] ?? known?.command;
  const diffs = diffsIn(update, cwd, known?.diffs ?? []);
  const named = [
    ...(update.locations ?? []).map(({ path }) => path),
    ...argumentsNamed(PATH_ARGUMENTS, rawInput),
    ...diffs.map(({ path }) => path),
  ];
  return {
    id,
    // Some tools of no declared kind run a command, such as Claude's Monitor.
    kind: kind === 'other' && command !== undefined ? 'shell' : kind,
    title: update.title ?? known?.title ?? update.name ?? 'Tool call',
    command,
    paths: [...new Set([...(known?.paths ?? []), ...named.map((path) => resolve(cwd, path))])],
    diffs,
    input: rawInput === undefined || rawInput === null ? known?.input : JSON.stringify(rawInput),
  };
}

export function outputIn({ content, rawOutput }: ToolCallUpdate): string | undefined {
  const texts = (content ?? []).flatMap((item) =>
    item.type === 'content' && item.content.type === 'text' ? [item.content.text] : [],
  );
  if (typeof rawOutput === 'string') return rawOutput;
  return texts.length > 0 ? texts.join('\n') : undefined;
}

function diffsIn(
  { content }: ToolCallUpdate,
  cwd: string,
  known: readonly FileDiff[],
): readonly FileDiff[] {
  const diffs = (content ?? [])
    .filter((item) => item.type === 'diff')
    .map(({ path, oldText, newText }) => ({
      path: resolve(cwd, path),
      before: oldText ?? known.find((diff) => diff.path === resolve(cwd, path))?.before,
      after: newText,
    }));
  return diffs.length > 0 ? diffs : known;
}

function argumentsNamed(names: readonly string[], input: unknown): string[] {
  return names.flatMap((name) => {
    const value = (input as Record<string, unknown> | null | undefined)?.[name];
    if (Array.isArray(value)) return [value.map(String).map(asShellWord).join(' ')];
    return typeof value === 'string' ? [value] : [];
  });
}

/** Shows where each word of an argument list starts and ends. */
function asShellWord(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
