import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import type { z } from 'zod';
import { firstFault, type Fault } from './fault.ts';

export const MAX_FILE_BYTES = 256 * 1024;
export const TOO_LARGE = `is over the limit of ${MAX_FILE_BYTES / 1024} KiB`;
const MAX_ALIASES = 100;

/** What every entry has, whatever its registry. */
export interface Named {
  readonly name: string;
  readonly enabled?: boolean;
}

export type Reading<Entry> =
  | { readonly entry: Entry; readonly written: Record<string, unknown> }
  | { readonly cause: string; readonly line: number };

/** The parser's own messages can quote the file, which may hold a secret by mistake. */
const SYNTAX_CAUSES: Partial<Record<string, string>> = {
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value that holds ": " needs quotes',
  BAD_DQ_ESCAPE: 'a backslash in double quotes must be doubled; or use single quotes',
  DUPLICATE_KEY: 'this key is given twice',
  MISSING_CHAR: 'a closing quote, a colon, a comma or a space is missing',
  MULTILINE_IMPLICIT_KEY: 'a colon and a space must follow the key',
  MULTIPLE_DOCS: 'a file holds one entry, but a second starts here',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
};

/** Reads one file's text. A cause names keys, and never quotes a value. */
export function readEntry<Entry>(
  text: string,
  defaultName: string,
  schema: z.ZodType<Entry>,
): Reading<Entry> {
  if (text.includes('\0')) return { line: 1, cause: 'the file is not UTF-8 text' };
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, stringKeys: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  const [error] = document.errors;
  if (error) {
    const cause = SYNTAX_CAUSES[error.code] ?? error.code.toLowerCase().replaceAll('_', ' ');
    return { line: lineAt(error.pos[0]), cause: `not valid YAML: ${cause}` };
  }
  if (!isMap(document.contents)) return { line: 1, cause: 'expected lines of "key: value"' };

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
