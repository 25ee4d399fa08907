import type { Hold, InboxItem, SessionView } from '../api/views.ts';
import type { News } from './announcer.ts';
import { caption } from './caption.ts';

const MAX_QUESTION_CHARACTERS = 70;

export type Asked = Pick<InboxItem, 'id' | 'kind' | 'title' | 'agent' | 'session'>;

export type Newsworthy = Pick<
  SessionView,
  | 'id'
  | 'parent'
  | 'agent'
  | 'title'
  | 'mode'
  | 'state'
  | 'live'
  | 'stalled'
  | 'queue'
  | 'turns'
  | 'error'
  | 'endedAt'
> & {
  readonly held: readonly (Pick<Hold, 'id' | 'breakpoint' | 'needsApproval'> & {
    readonly call: { readonly title: string };
  })[];
};

export function headlineOf({ kind, agent = '', title }: Asked): string {
  return kind === 'call'
    ? `${agent} asks: ${caption(title)}`
    : caption(title, MAX_QUESTION_CHARACTERS);
}

/** What is stuck until the person acts: questions, breakpoints that were hit, and silent turns. */
export function needsOf(sessions: readonly Newsworthy[], inbox: readonly Asked[]): News[] {
  const stuck = sessions
    .filter(({ live }) => live)
    .flatMap((session) => {
      const { id, agent, held, stalled, title, turns } = session;
      // A call that needs approval too is in the Inbox.
      const hits = held
        .filter(({ breakpoint, needsApproval }) => breakpoint !== undefined && !needsApproval)
        .map((hold) => about(id, `hit ${hold.id}`, `${agent} hit a breakpoint`, hold.call.title));
      return stalled
        ? [...hits, about(id, `stalled ${turns}`, `${agent} has gone quiet`, title)]
        : hits;
    });
  return [...inbox.filter(({ kind }) => kind !== 'result').map(fromInbox), ...stuck];
}

/** The work that was done or failed after `since`. A child's outcome is its parent's business. */
export function outcomesOf(
  sessions: readonly Newsworthy[],
  inbox: readonly Asked[],
  since: number,
): News[] {
  const inInbox = new Set(inbox.map(({ session }) => session));
  const ended = sessions.flatMap((session) => {
    const { id, parent, agent, title, turns, error, endedAt = Infinity } = session;
    if (parent !== undefined || endedAt < since || !hasFinished(session)) return [];
    const how = error === undefined && session.state !== 'failed' ? 'is done' : 'failed';
    return { ...about(id, `${how} ${turns}`, `${agent} ${how}`, title), covered: inInbox.has(id) };
  });
  return [...inbox.filter(({ kind }) => kind === 'result').map(fromInbox), ...ended];
}

function hasFinished({ state, mode, turns, queue }: Newsworthy): boolean {
  if (state === 'completed' || state === 'failed') return true;
  return mode === 'session' && state === 'idle' && turns > 0 && queue.length === 0;
}

function fromInbox(item: Asked): News {
  return {
    id: item.id,
    title: headlineOf(item),
    body: 'Open the Inbox to read it in full.',
    route: `/inbox/${item.id}`,
    shownAt: ['/inbox', ...(item.session === undefined ? [] : [`/sessions/${item.session}`])],
  };
}

function about(session: string, event: string, headline: string, subject: string): News {
  const route = `/sessions/${session}`;
  const title = `${headline}: ${caption(subject)}`;
  return { id: `${session} ${event}`, title, body: 'Click to open it.', route, shownAt: [route] };
}
