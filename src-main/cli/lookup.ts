import type { DelegationPage, DelegationRecord, SessionView } from '../api/views.ts';
import { Refusal } from '../base/refusal.ts';
import { get, route, unlessNotFound, type Items } from './request.ts';
import { short } from './words.ts';

const MATCHES_NAMED = 5;

/** What an id names: a session, or a delegation, perhaps with the session that does it. */
export type Work =
  | { readonly session: string; readonly delegation?: undefined }
  | { readonly session?: string; readonly delegation: DelegationRecord };

/** The one whose id starts with what was typed. */
export function byPrefix<Thing extends { readonly id: string }>(
  typed: string,
  things: readonly Thing[],
  noun: string,
): Thing {
  const prefix = typed.toLowerCase();
  const matches = things.filter(({ id }) => prefix !== '' && id.startsWith(prefix));
  const [only] = matches;
  if (only && matches.length === 1) return only;
  if (!only) throw new Refusal('not-found', `There is no ${noun} "${typed}".`);
  const some = matches.slice(0, MATCHES_NAMED).map(({ id }) => short(id));
  throw new Refusal('invalid', `"${typed}" starts several ids, such as ${some.join(', ')}.`);
}

export async function findWork(typed: string): Promise<Work> {
  const query = { idPrefix: typed.toLowerCase(), limit: MATCHES_NAMED, excerpts: true };
  const [delegations, sessions, older] = await Promise.all([
    get<Items<DelegationRecord>>('/delegations', query),
    get<Items<SessionView>>('/sessions'),
    typed === short(typed)
      ? undefined
      : get<SessionView>(route`/sessions/${typed}`).catch(unlessNotFound),
  ]);
  if (older) return { session: older.id };
  // A session and its first turn are made together, so their ids start alike.
  const own = sessions.items.filter(({ id }) => id.startsWith(typed.toLowerCase()));
  const others = delegations.items.filter(({ session }) => !own.some(({ id }) => id === session));
  const found = byPrefix(typed, [...own, ...others], 'session or delegation');
  return 'rootId' in found ? { delegation: found, session: found.session } : { session: found.id };
}

/** Every match, newest first, with only the start of each text. */
export async function* delegationsWhere(filter: object): AsyncGenerator<DelegationRecord> {
  let before: string | undefined;
  do {
    const page = await get<DelegationPage>('/delegations', { ...filter, before, excerpts: true });
    yield* page.items;
    before = page.next;
  } while (before !== undefined);
}

export function sessionOf(work: Work): string {
  if (work.session !== undefined) return work.session;
  throw new Refusal('conflict', 'That work has no session: it is queued, or its agent has none.');
}

/** The delegation itself, or a session's latest turn. */
export async function delegationOf(work: Work): Promise<string> {
  if (work.delegation) return work.delegation.id;
  return newestTurnOf(await get<SessionView>(route`/sessions/${work.session}`));
}

export function newestTurnOf({ id, queue, delegation }: SessionView): string {
  const turn = queue.at(-1)?.id ?? delegation;
  if (turn === undefined) throw new Refusal('not-found', `Session ${id} has had no turn.`);
  return turn;
}
