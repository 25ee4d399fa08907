/** The index knows text by each run of this many characters. */
const GRAM = 3;
/** More would narrow a search little further, and each one takes time. */
const MAX_GRAMS = 24;
const CHARS_BEFORE_MATCH = 40;
const CHARS_OF_MATCH = 160;

/** The one spelling in which text is indexed, sought and compared. */
export function fold(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ').replaceAll('\0', ' ');
}

/** The words and "quoted phrases" that were typed. No other character means anything. */
export function searchTermsOf(typed: string): string[] {
  const found = fold(typed.toWellFormed()).matchAll(/"([^"]+)"|\S+/g);
  return Array.from(found, ([word, phrase]) => phrase ?? word);
}

/** An FTS5 query that every text with all the terms matches. Empty if they are too short for one. */
export function ftsQueryOf(terms: readonly string[]): string {
  const grams = new Set<string>();
  for (const term of terms) {
    const characters = Array.from(term);
    for (let end = GRAM; end <= characters.length; end++) {
      grams.add(characters.slice(end - GRAM, end).join(''));
    }
  }
  const stride = Math.ceil(grams.size / MAX_GRAMS);
  return [...grams]
    .filter((_, index) => index % stride === 0)
    .map((gram) => `"${gram.replaceAll('"', '""')}"`)
    .join(' ');
}

/** The term with what surrounds it, on one line. */
export function matchIn(text: string, term: string): string {
  const start = Math.max(0, fold(text).indexOf(term) - CHARS_BEFORE_MATCH);
  const end = start + CHARS_OF_MATCH;
  const around = text.slice(start, end).toWellFormed().replace(/\s+/g, ' ').trim();
  return (start > 0 ? '…' : '') + around + (end < text.length ? '…' : '');
}
