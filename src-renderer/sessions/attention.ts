import type { InboxItem, SessionView } from '../../src-main/api/views.ts';
import { inTreeOrder, subtreeAt, type Branch } from '../data/trees.ts';
import type { State } from '../ui/states.ts';

/** Whether the session is stuck until the person does something. */
export function needsYou(session: SessionView): boolean {
  const { live, ending, held, pauseRequested, waitsFor, stalled } = session;
  const heldForYou = held.some((hold) => hold.needsApproval || pauseRequested);
  return live && !ending && (heldForYou || waitsFor === 'limit' || stalled);
}

export function stateOf(session: SessionView): State {
  if (session.live && session.ending) return 'ending';
  if (session.waitsFor === 'rate-limit' && session.state === 'recovering') return 'rate-limited';
  return session.stalled && session.state === 'running' ? 'stalled' : session.state;
}

const GROUPS = ['Needs you', 'Active', 'Ended'] as const;
type Group = (typeof GROUPS)[number];

/**
 * Whole trees, each in the group of its most urgent member. The most urgent group comes first,
 * and in each the newest tree. No group is empty.
 */
export function byUrgency(
  sessions: readonly SessionView[],
  inbox: readonly Pick<InboxItem, 'session' | 'kind'>[] = [],
): { title: Group; branches: Branch<SessionView>[] }[] {
  const asked = new Set(
    inbox.filter(({ kind }) => kind !== 'result').map(({ session }) => session),
  );
  const oldestFirst = sessions.toSorted((a, b) => a.createdAt - b.createdAt);
  const branches = inTreeOrder(oldestFirst, ({ parent }) => parent);
  const trees = branches.flatMap(({ depth }, at) => (depth === 0 ? [subtreeAt(branches, at)] : []));
  const groups = Map.groupBy(trees.reverse(), (tree): Group => {
    if (tree.some(({ item }) => needsYou(item) || asked.has(item.id))) return 'Needs you';
    return tree.some(({ item }) => item.live) ? 'Active' : 'Ended';
  });
  return GROUPS.flatMap((title) => {
    const members = groups.get(title);
    return members ? [{ title, branches: members.flat() }] : [];
  });
}

/** The live session that most deserves a look. */
export function mostUrgent(sessions: readonly SessionView[]): SessionView | undefined {
  const [group] = byUrgency(sessions.filter(({ live }) => live));
  const members = group?.branches.map(({ item }) => item) ?? [];
  return members.find(needsYou) ?? members[0];
}
