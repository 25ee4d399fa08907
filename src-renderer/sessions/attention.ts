import type { SessionView } from '../../src-main/api/views.ts';
import type { State } from '../ui/states.ts';

/** Whether the session is stuck until the person does something. */
export function needsYou(session: SessionView): boolean {
  return session.live && !session.ending && (session.held.length > 0 || session.stalled);
}

export function stateOf(session: SessionView): State {
  return session.live && session.ending ? 'ending' : session.state;
}

const GROUPS = ['Needs you', 'Active', 'Ended'] as const;
type Group = (typeof GROUPS)[number];

function groupOf(session: SessionView): Group {
  if (needsYou(session)) return 'Needs you';
  return session.live ? 'Active' : 'Ended';
}

/** The most urgent group first, and in each the newest session first. No group is empty. */
export function byUrgency(
  sessions: readonly SessionView[],
): { title: Group; sessions: SessionView[] }[] {
  const groups = Map.groupBy(
    sessions.toSorted((a, b) => b.createdAt - a.createdAt),
    groupOf,
  );
  return GROUPS.flatMap((title) => {
    const members = groups.get(title);
    return members ? [{ title, sessions: members }] : [];
  });
}

/** The live session that most deserves a look. */
export function mostUrgent(sessions: readonly SessionView[]): SessionView | undefined {
  return byUrgency(sessions.filter(({ live }) => live))[0]?.sessions[0];
}
