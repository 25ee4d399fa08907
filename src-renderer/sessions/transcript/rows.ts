import type { Hold, SessionView, TranscriptEntry } from '../../../src-main/api/views.ts';

/** One thing on screen. It keeps the `seq` of the entry that began it, which is its key. */
export interface ShownEntry extends TranscriptEntry {
  readonly event: Exclude<TranscriptEntry['event'], { type: 'held' | 'released' }>;
}

/** What rows need to know of their session, now or at the moment that is replayed. */
export interface Teller extends Pick<SessionView, 'agent' | 'cwd' | 'live'> {
  readonly held: readonly Pick<Hold, 'call'>[];
}

export interface Transcript {
  readonly rows: readonly ShownEntry[];
  /** The `seq` of the last entry taken in. */
  readonly after: number;
  /** The calls that wait at the gate. */
  readonly held: Teller['held'];
  /** Where the rows are that later entries replace. */
  readonly slots: ReadonlyMap<string, number>;
}

export const EMPTY_TRANSCRIPT: Transcript = { rows: [], after: 0, held: [], slots: new Map() };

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
  let { held } = transcript;

  for (const entry of entries) {
    const { event } = entry;
    if (event.type === 'held') {
      held = [...held, event];
      continue;
    }
    if (event.type === 'released') {
      held = held.filter(({ call }) => call.id !== event.callId);
      continue;
    }
    // A restart cuts a turn off without releasing its calls.
    if (event.type === 'prompt' || event.type === 'outcome') held = [];
    const last = rows.at(-1);
    if (event.type === 'text' && last?.event.type === 'text' && last.event.role === event.role) {
      rows[rows.length - 1] = { ...last, event: { ...event, text: last.event.text + event.text } };
      continue;
    }
    const slot = slotOf(entry);
    const index = (slot === undefined ? undefined : slots.get(slot)) ?? rows.length;
    rows[index] = { ...entry, event, seq: rows[index]?.seq ?? entry.seq };
    if (slot !== undefined) slots.set(slot, index);
  }
  return { rows, slots, held, after: entries.at(-1)?.seq ?? transcript.after };
}
