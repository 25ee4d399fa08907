/** A diff can take minutes. Past this, the file is shown as replaced whole. */
const DIFF_TIMEOUT_MS = 2000;

interface Change {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

/** A change to one file as a unified diff. */
export async function patchOf({ path, before = '', after = '' }: Change): Promise<string> {
  const { createPatch, FILE_HEADERS_ONLY: headerOptions } = await import('diff');
  const options = { timeout: DIFF_TIMEOUT_MS, headerOptions };
  const patch =
    createPatch(path, before, after, undefined, undefined, options) ??
    `--- ${path}\n+++ ${path}\n${before.replace(/^/gm, '-')}\n${after.replace(/^/gm, '+')}`;
  return patch.trimEnd();
}
