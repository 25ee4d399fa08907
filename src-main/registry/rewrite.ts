import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, parseDocument, stringify, type Document } from 'yaml';
import { isRecord } from '../base/json.ts';
import { hasTooManyItems, withoutLoneCr } from './entry-file.ts';

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false } as const;

/** The text of a file that says `data`, with the comments and line endings of `original`. */
export function rewrite(original: string, data: object): string {
  const edited = edit(original, data) ?? stringify(data, LAYOUT);
  return original.includes('\r\n') ? edited.replaceAll(/\r?\n/g, '\r\n') : edited;
}

function edit(original: string, data: object): string | undefined {
  // The entry is then refused when it is read, or it replaces a file that was.
  if ([original, JSON.stringify(data)].some(hasTooManyItems)) return undefined;
  const document: Document = parseDocument(withoutLoneCr(original), { stringKeys: true });
  if (document.errors.length > 0) return undefined;
  keepHeading(document, data);
  document.contents = merge(document, document.contents, data) as Document['contents'];
  return document.toString(LAYOUT);
}

/** The parser gives a file's opening comment to the first key, and it must outlast that key. */
function keepHeading(document: Document, data: object): void {
  const { contents } = document;
  const first = isMap(contents) ? contents.items[0]?.key : undefined;
  if (contents && isScalar(first) && !Object.hasOwn(data, String(first.value))) {
    contents.commentBefore ??= first.commentBefore;
  }
}

/** Reuses the nodes that it can, because comments and styles live on them. */
function merge(document: Document, node: unknown, value: unknown): unknown {
  if (isSeq(node) && Array.isArray(value)) {
    node.items = value.map((item, index) => merge(document, node.items[index], item));
  } else if (isMap(node) && isRecord(value)) {
    node.items = node.items.filter(({ key }) => Object.hasOwn(value, String(key)));
    for (const [key, item] of Object.entries(value)) {
      node.set(key, merge(document, node.get(key, true), item));
    }
  } else if (!isScalar(node) || !isDeepStrictEqual(node.value, value)) {
    const { comment, commentBefore } = (node ?? {}) as Partial<Document>;
    const fresh = document.createNode(value, { aliasDuplicateObjects: false });
    return Object.assign(fresh, { comment, commentBefore });
  }
  return node;
}
