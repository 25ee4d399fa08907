const MAX_TITLE_CHARACTERS = 40;

/** The start of an agent's text, without the characters that would break or reorder a line. */
export function caption(text: string, limit = MAX_TITLE_CHARACTERS): string {
  const segments = new Intl.Segmenter().segment(text)[Symbol.iterator]();
  const characters = segments
    .take(limit + 1)
    .map(({ segment }) => segment)
    .toArray();
  const start = characters.length > limit ? `${characters.slice(0, limit).join('')}…` : text;
  return start.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
}
