import { closest, distance } from 'fastest-levenshtein';

/** Two edits cover a swapped pair of letters; a longer word may have one in three wrong. */
const ALWAYS_ALLOWED_EDITS = 2;
const LETTERS_PER_EDIT = 3;

/** The candidate that `word` is probably a misspelling of, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const byLowerCase = new Map(Array.from(candidates, (name) => [name.toLowerCase(), name]));
  if (byLowerCase.size === 0) return undefined;
  const typed = word.toLowerCase();
  const best = closest(typed, [...byLowerCase.keys()]);
  const allowed = Math.max(ALWAYS_ALLOWED_EDITS, typed.length / LETTERS_PER_EDIT);
  return distance(typed, best) <= allowed ? byLowerCase.get(best) : undefined;
}
