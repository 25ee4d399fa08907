// What the clients of MCP servers and of A2A agents have in common.

export const MAX_REDIRECTS = 5;
/** The other redirects would turn a POST into a GET. */
export const REDIRECTS_THAT_KEEP_THE_METHOD: ReadonlySet<number> = new Set([307, 308]);
export const REFUSED_CREDENTIAL: ReadonlySet<number> = new Set([401, 403]);

/** Whether it is one line of ASCII text. */
export function fitsInHeader(value: string): boolean {
  return /^[ -~]*$/.test(value);
}
