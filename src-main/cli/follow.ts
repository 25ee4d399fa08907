import type { Fact } from '../api/events.ts';
import type { DelegationRecord, InboxItem, RunPage, SessionView } from '../api/views.ts';
import { liveFacts } from './event-stream.ts';
import { get, route, type Items } from './request.ts';

/** The facts of one delegation and all below it, each once, from history and the live stream. */
export class Story {
  readonly #id: string;
  readonly #told = new Set<string>();
  readonly #lastSeq = new Map<string, number>();
  /** The sessions and agents whose questions concern it. */
  readonly #cast = new Set<string | undefined>();
  #cursor = 0;

  constructor(id: string) {
    this.#id = id;
  }

  async *soFar(): AsyncGenerator<Fact> {
    for (let more = true; more;) {
      const page = await get<RunPage>(route`/history/runs/${this.#id}`, { after: this.#cursor });
      ({ more, cursor: this.#cursor } = page);
      yield* factsIn(page, this.#id).filter((fact) => this.#isNews(fact));
    }
  }

  /** Its last fact is the delegation's end. History fills in what the stream did not carry. */
  async *toTheEnd(): AsyncGenerator<Fact> {
    for await (const live of liveFacts({ delegation: this.#id })) {
      const facts = live.type === 'ready' ? this.#caughtUp() : this.#isNews(live) ? [live] : [];
      for await (const fact of facts) {
        yield fact;
        if (fact.type === 'delegation.ended' && fact.delegation.id === this.#id) return;
      }
    }
  }

  async *#caughtUp(): AsyncGenerator<Fact> {
    yield* this.soFar();
    const [inbox, sessions] = await Promise.all([
      get<Items<InboxItem>>('/inbox'),
      get<Items<SessionView>>('/sessions'),
    ]);
    const at = Date.now();
    for (const session of sessions.items) {
      if (session.live && this.#cast.has(session.id))
        yield { type: 'session.changed', at, session };
    }
    const waiting = inbox.items.map((item): Fact => ({ type: 'inbox.added', at, item }));
    yield* waiting.filter((fact) => this.#isNews(fact));
  }

  #isNews(fact: Fact): boolean {
    if ('delegation' in fact) {
      const { id, session, to } = fact.delegation;
      this.#cast.add(session ?? to.slice(to.indexOf('/') + 1));
      return this.#isFirst(`${fact.type} ${id}`);
    }
    if ('entry' in fact) {
      const { session, seq } = fact.entry;
      this.#cast.add(session);
      if (seq <= (this.#lastSeq.get(session) ?? 0)) return false;
      this.#lastSeq.set(session, seq);
      return true;
    }
    if ('item' in fact) {
      const { id, session, agent } = fact.item;
      return this.#cast.has(session ?? agent) && this.#isFirst(id);
    }
    if ('session' in fact) this.#cast.add(fact.session.id);
    return fact.type === 'session.changed';
  }

  #isFirst(key: string): boolean {
    return this.#told.size < this.#told.add(key).size;
  }
}

function factsIn({ delegations, entries, more }: RunPage, top: string): Fact[] {
  const ids = new Set<string | undefined>([top]);
  for (const { id, parentId } of delegations) if (ids.has(parentId)) ids.add(id);
  const own = delegations.filter(({ id }) => ids.has(id));
  const stamped = (
    type: 'delegation.queued' | 'delegation.started' | 'delegation.ended',
    at: number | undefined,
    delegation: DelegationRecord,
  ): Fact[] => (at === undefined ? [] : [{ type, at, delegation }]);

  // The sort keeps this order among facts of the same millisecond.
  const facts = [
    ...own.flatMap((work) =>
      work.status === 'queued'
        ? stamped('delegation.queued', work.createdAt, work)
        : stamped('delegation.started', work.startedAt, work),
    ),
    ...entries
      .filter((entry) => ids.has(entry.delegation))
      .map((entry): Fact => ({ type: 'session.transcribed', at: entry.at, entry })),
    ...own.toReversed().flatMap((work) => stamped('delegation.ended', work.endedAt, work)),
  ];
  const horizon = more ? (entries.at(-1)?.at ?? 0) : Infinity;
  return facts
    .filter(({ type, at }) => (type === 'delegation.ended' ? at < horizon : at <= horizon))
    .sort((a, b) => a.at - b.at);
}
