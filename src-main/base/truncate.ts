const MAX_BYTES_PER_UNIT = 3;
const encoder = new TextEncoder();

export function exceedsBytes(text: string, limit: number): boolean {
  return text.length * MAX_BYTES_PER_UNIT > limit && Buffer.byteLength(text) > limit;
}

/** Cuts text to `limit` UTF-8 bytes, ending in the marker that the wire protocol fixes. */
export function truncate(text: string, limit: number): string {
  if (!exceedsBytes(text, limit)) return text;
  const marker = `\n…[truncated by control plane: ${Buffer.byteLength(text)} bytes total]`;
  const room = limit - Buffer.byteLength(marker);
  return room > 0 ? wholeCodePoints(text, room) + marker : wholeCodePoints(marker, limit);
}

function wholeCodePoints(text: string, bytes: number): string {
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(bytes)).read);
}

const EXCERPT_BYTES = 160;

/** The start of a text on one line, for lists. */
export function excerpt(text: string): string {
  const start = wholeCodePoints(text, EXCERPT_BYTES);
  return start.replace(/\s+/g, ' ').trim() + (start.length < text.length ? '…' : '');
}
