import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { CallStatus } from '../../src-main/api/views.ts';
import type { TranscriptEvent } from '../../src-main/sessions/transcript.ts';
import { excerptOf, MAX_ENTRIES, trimmed } from '../../src-renderer/sessions/transcript/excerpt.ts';
import { EMPTY_TRANSCRIPT, withEntries } from '../../src-renderer/sessions/transcript/rows.ts';

const text = (text: string, role: 'message' | 'thought' = 'message') =>
  ({ type: 'text', role, text }) as const;
const call = (id: string, status: CallStatus) =>
  ({ type: 'call', status, call: { id, kind: 'read', title: id, paths: [], diffs: [] } }) as const;
const plan = (text: string) => ({ type: 'plan', steps: [{ text, status: 'pending' }] }) as const;

const numbered = (events: readonly TranscriptEvent[]) =>
  events.map((event, index) => ({ session: 's', delegation: 'd1', seq: index + 1, at: 0, event }));
const shown = (...events: TranscriptEvent[]) =>
  withEntries(EMPTY_TRANSCRIPT, numbered(events)).rows.map(({ seq, event }) => [seq, event]);

describe('the transcript', () => {
  it('joins text of one role, and no other', () => {
    expect(shown(text('a'), text('b'), text('c', 'thought'), text('d'))).toEqual([
      [1, text('ab')],
      [3, text('c', 'thought')],
      [4, text('d')],
    ]);
  });

  it('keeps a call where it began, with its latest status', () => {
    expect(shown(call('x', 'pending'), text('a'), call('x', 'completed'), text('b'))).toEqual([
      [1, call('x', 'completed')],
      [2, text('ab')],
    ]);
  });

  it('shows the latest plan of each turn', () => {
    const entries = numbered([plan('old'), plan('new'), plan('next turn')]).map((entry) =>
      entry.seq === 3 ? { ...entry, delegation: 'd2' } : entry,
    );
    const { rows } = withEntries(EMPTY_TRANSCRIPT, entries);
    expect(rows.map(({ event }) => event)).toEqual([plan('new'), plan('next turn')]);
  });

  it('is the same wherever reading stopped, and leaves the earlier reading as it was', async () => {
    const events = fc.array(
      fc.constantFrom<TranscriptEvent>(
        ...[text('a'), text('b', 'thought'), plan('p'), plan('q')],
        ...[call('x', 'running'), call('x', 'failed'), call('y', 'denied')],
        { type: 'notice', text: 'Paused' },
      ),
    );
    await fc.assert(
      fc.property(events.map(numbered), fc.nat(10), (entries, cut) => {
        const earlier = withEntries(EMPTY_TRANSCRIPT, entries.slice(0, cut));
        const copy = structuredClone(earlier);
        const later = withEntries(earlier, entries.slice(earlier.after));
        expect(later).toEqual(withEntries(EMPTY_TRANSCRIPT, entries));
        expect(earlier).toEqual(copy);
      }),
      { seed: 1 },
    );
  });
});

it.each(['start', 'end'] as const)('an excerpt gives up its %s, and splits no message', (end) => {
  const events = Array.from({ length: MAX_ENTRIES }, (_, index) => [
    call(`c${index}`, 'completed'),
    text('a'),
    text('b'),
  ]).flat();
  const { entries, transcript } = trimmed(excerptOf(numbered(events)), end);
  expect(entries.length).toBeLessThanOrEqual(MAX_ENTRIES);
  expect(end === 'start' ? transcript.after : entries[0]?.seq).toBe(
    end === 'start' ? events.length : 1,
  );
  const messages = transcript.rows.flatMap(({ event }) =>
    event.type === 'text' ? event.text : [],
  );
  expect(new Set(messages)).toEqual(new Set(['ab']));
});
