import type { TranscriptEntry } from '../../../src-main/api/views.ts';

/** One thing on screen. It keeps the `seq` of the entry that began it, which is its key. */
export type Row = TranscriptEntry;

export interface Transcript {
  readonly rows: readonly Row[];
  /** The `seq` of the last entry taken in. */
  readonly after: number;
  /** Where the rows are that later entries replace. */
  readonly slots: ReadonlyMap<string, number>;
}

export const EMPTY_TRANSCRIPT: Transcript = { rows: [], after: 0, slots: new Map() };

/** A call has one row, and so has the plan of a turn. */
function slotOf({ event, delegation }: TranscriptEntry): string | undefined {
  if (event.type === 'call') return `call ${event.call.id}`;
  if (event.type === 'plan') return `plan ${delegation ?? ''}`;
  return undefined;
}

/** The transcript with further entries taken in. Rows that they do not touch keep their identity. */
export function withEntries(
  transcript: Transcript,
  entries: readonly TranscriptEntry[],
): Transcript {
  const rows = [...transcript.rows];
  const slots = new Map(transcript.slots);

  for (const entry of entries) {
    const { event } = entry;
    const last = rows.at(-1);
    if (event.type === 'text' && last?.event.type === 'text' && last.event.role === event.role) {
      rows[rows.length - 1] = { ...last, event: { ...event, text: last.event.text + event.text } };
      continue;
    }
    const slot = slotOf(entry);
    const index = (slot === undefined ? undefined : slots.get(slot)) ?? rows.length;
    rows[index] = { ...entry, seq: rows[index]?.seq ?? entry.seq };
    if (slot !== undefined) slots.set(slot, index);
  }
  return { rows, slots, after: entries.at(-1)?.seq ?? transcript.after };
}
