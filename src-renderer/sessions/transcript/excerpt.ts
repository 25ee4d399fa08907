import type { TranscriptEntry } from '../../../src-main/api/views.ts';
import { EMPTY_TRANSCRIPT, withEntries, type Transcript } from './rows.ts';

/** How many entries are read at once. */
export const PAGE_ENTRIES = 400;
/** An excerpt that outgrows this gives up a page or more at one end. */
export const MAX_ENTRIES = 2000;

/** An unbroken stretch of a transcript: all that the window keeps of it. */
export interface Excerpt {
  readonly entries: readonly TranscriptEntry[];
  readonly transcript: Transcript;
}

export function excerptOf(entries: readonly TranscriptEntry[]): Excerpt {
  return { entries, transcript: withEntries(EMPTY_TRANSCRIPT, entries) };
}

export function withLater(excerpt: Excerpt, later: readonly TranscriptEntry[]): Excerpt {
  return {
    entries: [...excerpt.entries, ...later],
    transcript: withEntries(excerpt.transcript, later),
  };
}

/** Cuts only where a row begins, so that a message stays whole. */
export function trimmed(excerpt: Excerpt, end: 'start' | 'end'): Excerpt {
  const { entries, transcript } = excerpt;
  if (entries.length <= MAX_ENTRIES) return excerpt;
  const kept = MAX_ENTRIES - PAGE_ENTRIES;
  const limit = entries.at(end === 'start' ? -kept : kept)?.seq ?? 0;
  if (end === 'start') {
    const cut = transcript.rows.findLast(({ seq }) => seq <= limit)?.seq ?? 0;
    return excerptOf(entries.filter(({ seq }) => seq >= cut));
  }
  const cut = transcript.rows.find(({ seq }) => seq >= limit)?.seq ?? Infinity;
  return excerptOf(entries.filter(({ seq }) => seq < cut));
}
