import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import type { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import { firstFault, type Fault } from './fault.ts';

export const MAX_FILE_BYTES = 256 * 1024;
export const TOO_LARGE = `is over the limit of ${MAX_FILE_BYTES / 1024} KiB`;
const MAX_ALIASES = 100;
/** The parser compares each key with all that came before it. */
const MAX_ITEMS = 5000;
/** The signs that each stand for one key or item. */
const ITEM_SIGNS = new Set([':', '?', '-', ',', '[', '{']);

/** What every entry has, whatever its registry. */
export interface Named {
  readonly name: string;
  readonly enabled?: boolean;
}

export type Reading<Entry> =
  { readonly entry: Entry; readonly written: Record<string, unknown> } | Unreadable;

interface Unreadable {
  readonly cause: string;
  readonly line: number;
}

/** A no-break space where YAML needs a plain one, as text copied from a web page has them. */
const MISPLACED_NO_BREAK_SPACE = /^\u00a0|\u00a0$|(?:^-|:)\u00a0/;

/** The parser's own messages can quote the file, which may hold a secret by mistake. */
const SYNTAX_CAUSES: Partial<Record<string, string>> = {
  BAD_ALIAS: 'a value that starts with *, such as a cron rule, needs quotes',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value that starts with a sign such as @ or % needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value that holds ": " needs quotes',
  BAD_DQ_ESCAPE: 'a backslash in double quotes must be doubled; or use single quotes',
  DUPLICATE_KEY: 'this key is given twice',
  MISSING_CHAR: 'a closing quote, a colon, a comma or a space is missing',
  MULTILINE_IMPLICIT_KEY: 'a colon and a space must follow the key',
  MULTIPLE_DOCS: 'a file holds one entry, but a second starts here',
  NON_STRING_KEY: 'a value that starts with {{ needs quotes',
  RESOURCE_EXHAUSTION: 'it is nested too deeply',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  UNEXPECTED_TOKEN:
    'a sign is out of place; quote a value that starts with *, and ${…} inside brackets',
};

/** Reads one file's text. A cause names keys, and never quotes a value. */
export function readEntry<Entry>(
  text: string,
  defaultName: string,
  schema: z.ZodType<Entry>,
): Reading<Entry> {
  const undecoded = text.search(/[\0\ufffd]/);
  if (undecoded >= 0) {
    const line = text.slice(0, undecoded).split('\n').length;
    return { line, cause: 'the file is not UTF-8 text' };
  }
  if (text.startsWith('```')) return { line: 1, cause: 'remove the ``` lines around the entry' };
  if (hasTooManyItems(text)) {
    return { line: 1, cause: `the file is over the limit of ${MAX_ITEMS} keys and list items` };
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(withoutLoneCr(text), {
    lineCounter,
    prettyErrors: false,
    stringKeys: true,
  });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  const noBreakSpace = misplacedNoBreakSpace(document);
  if (noBreakSpace !== undefined) {
    const cause = 'a no-break space (U+00A0) stands where a plain space belongs';
    return { line: lineAt(noBreakSpace), cause };
  }
  const [error] = document.errors;
  if (error) {
    const cause = SYNTAX_CAUSES[error.code] ?? error.code.toLowerCase().replaceAll('_', ' ');
    return { line: lineAt(error.pos[0]), cause: `not valid YAML: ${cause}` };
  }
  if (!isMap(document.contents)) return { line: 1, cause: 'expected lines of "key: value"' };

  const reading = entryIn(document, defaultName, schema, lineAt);
  const isRespelled = 'entry' in reading && keepSpellings(document.contents, reading.entry);
  return isRespelled ? entryIn(document, defaultName, schema, lineAt) : reading;
}

function entryIn<Entry>(
  document: Document,
  defaultName: string,
  schema: z.ZodType<Entry>,
  lineAt: (offset: number) => number,
): Reading<Entry> {
  const written = plainData(document);
  if (!written) {
    const rule = `is undefined, circular or over the limit of ${MAX_ALIASES} uses`;
    return { line: 1, cause: `an alias (*name) ${rule}; quote a value that starts with *` };
  }
  const result = schema.safeParse({ name: defaultName, ...written }, { reportInput: true });
  if (result.success) return { entry: result.data, written };
  const fault = firstFault(result.error, schema);
  return { line: lineAt(offsetOf(document, fault.path)), cause: fault.cause };
}

export function refusalOf({ line, cause }: Unreadable): Refusal {
  return new Refusal('invalid', `line ${line}: ${cause}`);
}

/** For an entry that is in no file. */
export function checkEntry<Entry>(data: object, schema: z.ZodType<Entry>): Entry {
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return result.data;
  throw new Refusal('invalid', firstFault(result.error, schema).cause);
}

/** YAML counts a lone CR as a line break, but the parser does not. */
export function withoutLoneCr(text: string): string {
  return text.replaceAll(/\r(?!\n)/g, '\n');
}

export function hasTooManyItems(text: string): boolean {
  if (text.length <= MAX_ITEMS) return false;
  const signs = new Lexer().lex(withoutLoneCr(text)).filter((token) => ITEM_SIGNS.has(token));
  return signs.drop(MAX_ITEMS).next().done !== true;
}

/**
 * YAML reads `3.10` as 3.1, `007` as 7 and `True` as true. Where the schema made text of such a
 * value, this gives the node its own spelling back. True if any node has changed.
 */
function keepSpellings(node: unknown, parsed: unknown): boolean {
  const at = (key: unknown): unknown =>
    (parsed as Record<string, unknown> | undefined)?.[String(key)];
  if (isSeq(node)) return node.items.map((item, n) => keepSpellings(item, at(n))).includes(true);
  if (isMap(node)) {
    return node.items.map(({ key, value }) => keepSpellings(value, at(key))).includes(true);
  }
  if (!isScalar(node) || typeof node.value === 'string') return false;
  if (typeof parsed !== 'string' || parsed === node.source) return false;
  node.value = node.source;
  return true;
}

function misplacedNoBreakSpace(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar: (_key, { type, source = '', range }) => {
      if (type === 'PLAIN' && MISPLACED_NO_BREAK_SPACE.test(source)) offset ??= range?.[0];
    },
  });
  return offset;
}

function plainData(document: Document): Record<string, unknown> | undefined {
  try {
    const data = document.toJS({ maxAliasCount: MAX_ALIASES }) as Record<string, unknown>;
    JSON.stringify(data); // Throws on a cycle.
    return data;
  } catch {
    return undefined;
  }
}

/** Where the path's last key stands, or else the nearest thing that encloses it. */
function offsetOf(document: Document, path: Fault['path']): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, above);
}
