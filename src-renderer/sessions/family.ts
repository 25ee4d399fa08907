import type { DelegationRecord, SessionView } from '../../src-main/api/views.ts';
import { inTreeOrder, subtreeAt, type Branch } from '../data/trees.ts';

/** A session, or live work that has none: it is queued, or its agent dialled in. */
export type Relative = SessionView | DelegationRecord;

export interface Family {
  /** The whole tree, from its root. */
  readonly branches: readonly Branch<Relative>[];
  /** The sessions among them. */
  readonly sessions: readonly SessionView[];
  /** How many live relatives a cancel of the session would take with it. */
  readonly liveBelow: number;
}

export function isSession(relative: Relative): relative is SessionView {
  return 'held' in relative;
}

function isLive(relative: Relative): boolean {
  return !isSession(relative) || relative.live;
}

export function familyOf(
  session: SessionView,
  sessions: readonly SessionView[],
  liveWork: readonly DelegationRecord[],
): Family {
  const sessionOf = new Map(liveWork.map((work) => [work.id, work.session]));
  const relatives = [
    session,
    ...sessions.filter(({ id }) => id !== session.id),
    ...liveWork.filter((work) => work.session === undefined),
  ].sort((a, b) => a.createdAt - b.createdAt);
  const all = inTreeOrder(relatives, (relative) =>
    isSession(relative)
      ? relative.parent
      : (sessionOf.get(relative.parentId ?? '') ?? relative.parentId),
  );
  const own = all.findIndex(({ item }) => item === session);
  const root = all.findLastIndex(({ depth }, at) => depth === 0 && at <= own);
  const branches = subtreeAt(all, root);
  const below = subtreeAt(all, own).slice(1);
  return {
    branches,
    sessions: branches.map(({ item }) => item).filter(isSession),
    liveBelow: below.filter(({ item }) => isLive(item)).length,
  };
}
