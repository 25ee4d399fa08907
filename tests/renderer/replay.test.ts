import { describe, expect, it } from 'vitest';
import type { CallStatus, StoredDelegation } from '../../src-main/api/views.ts';
import type { TranscriptEvent } from '../../src-main/sessions/transcript.ts';
import { lanesOf } from '../../src-renderer/history/replay/lanes.ts';
import { captionOf, momentOf } from '../../src-renderer/history/replay/moment.ts';
import { stepsOf, type RecordedRun } from '../../src-renderer/history/replay/steps.ts';
import { EMPTY_TRANSCRIPT, withEntries } from '../../src-renderer/sessions/transcript/rows.ts';

const call = { id: 'c', kind: 'edit', title: 'Edit', paths: [], diffs: [] } as const;
const calling = (status: CallStatus) => ({ type: 'call', call, status }) as const;
const text = (text: string) => ({ type: 'text', role: 'message', text }) as const;
const work = (id: string, more: Partial<StoredDelegation>): StoredDelegation => ({
  ...{ id, alias: id, namespace: 'local', from: 'operator', to: `local/${id}`, rootId: 'boss' },
  ...{ status: 'completed', prompt: 'Go', createdAt: 0, startedAt: 0, ...more },
});
const entriesOf = (events: [at: number, event: TranscriptEvent][]) =>
  events.map(([at, event], index) => ({
    ...{ session: 's', delegation: 'boss', seq: index + 1 },
    ...{ at, event },
  }));

const run: RecordedRun = {
  sessions: [],
  delegations: [
    work('boss', { session: 's', endedAt: 90 }),
    work('far', {
      ...{ parentId: 'boss', from: 'local/boss', status: 'timeout' },
      ...{ createdAt: 50, startedAt: 55, endedAt: 60 },
    }),
  ],
  entries: entriesOf([
    [0, { type: 'prompt', from: 'operator', text: 'Go' }],
    [10, text('On ')],
    [11, text('it')],
    [20, calling('pending')],
    [20, { type: 'held', call, needsApproval: true }],
    [30, { type: 'released', callId: 'c', decision: 'allow' }],
    [31, calling('running')],
    [70, calling('completed')],
    [90, { type: 'outcome', status: 'completed' }],
  ]),
};
const steps = stepsOf(run);

describe('a replay', () => {
  it('steps through what happened, with the state of the tree at each step', () => {
    const told = steps.map((step, index) => [
      captionOf(step),
      ...momentOf(run, steps, index).work.map(({ state }) => state),
    ]);
    expect(told).toEqual([
      ['Given work by you', 'running'],
      ['Got a prompt', 'running'],
      ['Wrote a message', 'running'],
      ['Called: Edit', 'running'],
      ['Asked for approval: Edit', 'held'],
      ['The held call was let through', 'running'],
      ['Given work by boss', 'running', 'queued'],
      ['Timed out', 'running', 'timeout'],
      ['Completed: Edit', 'running', 'timeout'],
      ['Completed', 'completed', 'timeout'],
    ]);
  });

  it('shows a whole message at its step, and ends with what the live view shows', () => {
    const at = (index: number) => momentOf(run, steps, index).transcripts.get('s');
    expect(at(2)?.rows.at(-1)?.event).toEqual(text('On it'));
    expect(at(steps.length - 1)).toEqual(withEntries(EMPTY_TRANSCRIPT, run.entries));
  });

  it('draws a lane for each agent, and the hand-off between them', () => {
    const { lanes, handOffs } = lanesOf(steps);
    expect(lanes.map(({ marks }) => marks.map(({ kind, from, to }) => [kind, from, to]))).toEqual([
      [
        ['turn', 0, 9],
        ['call', 3, 8],
        ['hold', 4, 5],
      ],
      [
        ['turn', 6, 7],
        ['failure', 7, 7],
      ],
    ]);
    expect(handOffs).toEqual([{ step: 6, from: 0, to: 1 }]);
  });

  it('ends interrupted work after its last event, even if the clock was set back', () => {
    const delegations = [work('boss', { session: 's', status: 'interrupted', createdAt: 5 })];
    const entries = entriesOf([
      [20, calling('running')],
      [1, text('Late')],
    ]);
    expect(stepsOf({ delegations, entries, sessions: [] }).map((step) => captionOf(step))).toEqual([
      'Given work by you',
      'Called: Edit',
      'Wrote a message',
      'Interrupted',
    ]);
  });
});
