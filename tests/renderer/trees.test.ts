import { expect, it } from 'vitest';
import type { DelegationRecord, SessionView } from '../../src-main/api/views.ts';
import { newsOf } from '../../src-main/sessions/progress.ts';
import { inTreeOrder, type Branch } from '../../src-renderer/data/trees.ts';
import { byUrgency, mostUrgent } from '../../src-renderer/sessions/attention.ts';
import { familyOf } from '../../src-renderer/sessions/family.ts';

let clock = 0;
const session = (id: string, fields: object = {}) =>
  ({ id, live: true, held: [], createdAt: clock++, ...fields }) as unknown as SessionView;
const work = (id: string, fields: object) =>
  ({ id, createdAt: clock++, ...fields }) as DelegationRecord;
const outline = (branches: readonly Branch<{ id: string }>[]) =>
  branches.map(({ item, depth }) => '-'.repeat(depth) + item.id);

it('puts each item below its parent, and an orphan at the top level', () => {
  const parents = { a: undefined, b: undefined, a1: 'a', orphan: 'ended', a1x: 'a1', a2: 'a' };
  const items = Object.entries(parents).map(([id, parent]) => ({ id, parent }));
  const branches = inTreeOrder(items, ({ parent }) => parent);
  expect(outline(branches)).toEqual(['a', '-a1', '--a1x', '-a2', 'b', 'orphan']);
});

it('lists a whole tree with its most urgent member', () => {
  const sessions = [
    session('root'),
    session('done', { parent: 'root', live: false }),
    session('asks', { parent: 'root', held: [{ needsApproval: true }] }),
    session('queues', { held: [{ needsApproval: false }], waitsFor: 'thread' }),
    session('interrupted', { live: false }),
    session('old', { live: false }),
  ];
  const groups = byUrgency(sessions, [{ kind: 'call', session: 'interrupted' }]);
  expect(groups.map(({ title, branches }) => [title, ...outline(branches)])).toEqual([
    ['Needs you', 'interrupted', 'root', '-done', '-asks'],
    ['Active', 'queues'],
    ['Ended', 'old'],
  ]);
  expect(mostUrgent(sessions)?.id).toBe('asks');
});

it("finds a session's tree, with the members that dialled in", () => {
  const sessions = [session('other'), session('root'), session('child', { parent: 'root' })];
  const live = [
    work('turn', { session: 'child' }),
    work('dial-in', { parentId: 'turn' }),
    work('onward', { parentId: 'dial-in' }),
    work('unrelated', {}),
  ];
  const { branches, liveBelow } = familyOf(sessions[2]!, sessions, live);
  expect(outline(branches)).toEqual(['root', '-child', '--dial-in', '---onward']);
  expect(liveBelow).toBe(2);
});

it('gives the person what a parent is told of its children, without handles', () => {
  const news = newsOf('ab12', {
    kind: 'terminal',
    assignedTo: 'local/codex',
    status: 'completed',
    result: 'Fixed.\n\nTests pass.',
    messages: ['Half "way"'],
  });
  expect(news.map(({ told }) => told)).toEqual([
    { from: 'local/codex', text: 'Half "way"' },
    { from: 'local/codex', status: 'completed', text: 'Fixed.\n\nTests pass.' },
  ]);
});
