import { isAbsolute, resolve, sep } from 'node:path';
import type { ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import { shellQuoted } from '../../base/shell-quote.ts';
import type { Call, CallKind, FileDiff } from '../../gate/call.ts';
import { toolCall } from '../../gate/tool-call.ts';
import { intendedEdits } from './intended-edits.ts';
import { runsPlainly } from './shell.ts';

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
const WORD_LIST_ARGUMENTS = ['args', 'argv', 'arguments'];
const PATH_ARGUMENTS = [
  'path',
  'file_path',
  'filePath',
  'notebook_path',
  'workdir',
  'cwd',
  'destination',
  'dir_path',
  'directory',
];
/** Only the system's own shells: `./bash` could be anything. */
const SHELL_WRAPPER = /^(?:(?:\/usr)?\/bin\/)?(?:ba|z)?sh -l?c (?:'((?:[^']|'\\'')*)'|([\w./-]+))$/;
const OWN_TOOLS = 'mcp__flotilla__';

export interface CallContext {
  readonly cwd: string;
  /** The vendor's name for the tool, and the kind that its preset gives to that name. */
  readonly name?: string;
  readonly kind?: CallKind;
  readonly shell?: string;
}

/** Adds an update to what is known of a call. What the update leaves out stays as it was. */
export function describeCall(
  known: Call | undefined,
  update: ToolCallUpdate,
  context: CallContext,
): Call {
  const { toolCallId: id, rawInput } = update;
  const { cwd, name } = context;
  const input =
    rawInput === undefined || rawInput === null ? known?.input : JSON.stringify(rawInput);
  if (name?.startsWith(OWN_TOOLS)) {
    return {
      ...toolCall(name.slice(OWN_TOOLS.length), JSON.parse(input ?? '{}')),
      id,
      hearsNote: false,
    };
  }
  const declared = update.kind ? KINDS[update.kind] : (known?.kind ?? 'other');
  // An MCP server may call its tools what it likes.
  const kind = name?.startsWith('mcp__') ? 'other' : (context.kind ?? declared);
  const runs = name === undefined || kind === 'shell';
  const given = commandIn(rawInput) ?? known?.command;
  const command = runs ? given : undefined;
  const opaque = command !== undefined && (known?.opaque ?? !runsPlainly(rawInput, context.shell));
  const diffs = diffsIn(update, cwd, known?.diffs ?? [], kind);
  const named = [
    ...(update.locations ?? []).map(({ path }) => path),
    ...argumentsNamed(PATH_ARGUMENTS, rawInput),
    ...diffs.map(({ path }) => path),
  ];
  const subject = command ?? [name ?? update.name ?? 'Tool call', ...new Set(named)].join(' ');
  return {
    id,
    // A tool of no declared kind may still run a command.
    kind: kind === 'other' && command !== undefined ? 'shell' : kind,
    title: update.title ?? known?.title ?? subject,
    command,
    ...(opaque && { opaque }),
    paths: [
      ...new Set([...(known?.paths ?? []), ...named.flatMap((path) => readingsOf(cwd, path))]),
    ],
    diffs,
    input,
  };
}

export function outputIn({ content, rawOutput }: ToolCallUpdate): string | undefined {
  const texts = (content ?? []).flatMap((item) =>
    item.type === 'content' && item.content.type === 'text' ? [item.content.text] : [],
  );
  if (typeof rawOutput === 'string') return rawOutput;
  return texts.length > 0 ? texts.join('\n') : undefined;
}

/** Some tools cancel `link/..` and others follow the link first, so both ways are judged. */
function readingsOf(cwd: string, path: string): string[] {
  const names = path.split(/[/\\]/).filter((name) => name !== '' && name !== '.');
  const backtracks = names.some((name, index) => name !== '..' && names[index + 1] === '..');
  const whole = isAbsolute(path) ? path : cwd + sep + path;
  return backtracks ? [resolve(whole), whole] : [resolve(whole)];
}

function diffsIn(
  { content, rawInput }: ToolCallUpdate,
  cwd: string,
  known: readonly FileDiff[],
  kind: CallKind,
): readonly FileDiff[] {
  const sent = (content ?? [])
    .filter((item) => item.type === 'diff')
    .map(({ path, oldText, newText }) => ({ path, before: oldText, after: newText }));
  const diffs = (sent.length === 0 && kind === 'edit' ? intendedEdits(rawInput) : sent).map(
    ({ path, before, after }) => ({
      path: resolve(cwd, path),
      before: before ?? known.find((diff) => diff.path === resolve(cwd, path))?.before,
      after,
    }),
  );
  return diffs.length > 0 ? diffs : known;
}

/** Some agents give the program and its arguments apart, and the program alone may look harmless. */
function commandIn(input: unknown): string | undefined {
  const [program] = argumentsNamed(COMMAND_ARGUMENTS, input);
  if (program === undefined) return undefined;
  const words = argumentsNamed(WORD_LIST_ARGUMENTS, input).filter(Boolean);
  return unwrapped([program, ...words].join(' '));
}

function unwrapped(command: string): string {
  const [, quoted, bare] = SHELL_WRAPPER.exec(command) ?? [];
  return quoted?.replaceAll("'\\''", "'") ?? bare ?? command;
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
  return /^[\w./:=@-]+$/.test(word) ? word : shellQuoted(word);
}
