import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Delegation } from '../plane/delegation.ts';
import type { Member } from '../plane/member.ts';
import type { LobbyEvent } from './views.ts';

const EVENTS_KEPT = 200;

type Facts = Omit<LobbyEvent, 'seq' | 'at'>;

/** The lobby's latest events. Their `detail` is whole: cutting it would cost the wire time. */
export class EventLog implements Disposable {
  readonly #clock: Clock;
  readonly #ring: { readonly seq: number; readonly at: number; readonly facts: Facts }[] = [];
  readonly #subscriptions = new DisposableStack();
  #seq = 0;

  constructor(bus: Bus, clock: Clock) {
    this.#clock = clock;
    const subscriptions = [
      bus.on('member.joined', (member) => this.#add(ofMember('joined', member))),
      bus.on('member.left', ({ member, reason }) => this.#add(ofMember('left', member, reason))),
      bus.on('delegation.started', (work) => this.#add(ofWork('started', work, work.prompt))),
      bus.on('delegation.ended', (work) => {
        this.#add(ofWork('ended', work, work.outcome.error ?? work.outcome.result));
      }),
      bus.on('delegation.refused', ({ request: { namespace, initiator }, refusal }) => {
        this.#add({ type: 'refused', namespace, from: initiator.id, detail: refusal.message });
      }),
    ];
    for (const subscription of subscriptions) this.#subscriptions.use(subscription);
  }

  newestFirst(): LobbyEvent[] {
    return this.#ring
      .map(({ facts, ...stamp }) => ({ ...stamp, ...facts }))
      .sort((a, b) => b.seq - a.seq);
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #add(facts: Facts): void {
    this.#ring[this.#seq % EVENTS_KEPT] = { seq: ++this.#seq, at: this.#clock.now(), facts };
  }
}

function ofMember(type: Facts['type'], { namespace, id }: Member, detail?: string): Facts {
  return { type, namespace, from: id, detail };
}

function ofWork(type: Facts['type'], work: Delegation, detail?: string): Facts {
  const { namespace, initiator, to, status, session } = work;
  return { type, namespace, from: initiator.id, to, status, session, detail };
}
