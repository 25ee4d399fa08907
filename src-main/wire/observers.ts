import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import { truncate } from '../base/truncate.ts';
import type { Cause, Delegation, EndedDelegation } from '../plane/delegation.ts';
import { eventFrame, timestampOf } from './frames.ts';
import type { Outbox } from './outbox.ts';
import type { LiveSettings } from './settings.ts';

const CANCELLATIONS: ReadonlySet<Cause> = new Set([
  'withdrawn',
  'stopped',
  'initiator-lost',
  'unroutable',
]);
/** After any other cause, the reason is one of the control plane's fixed strings. */
const FREE_TEXT: ReadonlySet<Cause> = new Set(['reported', 'withdrawn', 'stopped']);

/** Outlives its observers, so that `seq` never starts again. */
interface Audience {
  readonly outboxes: Set<Outbox>;
  seq: number;
}

/** Turns the bus's events into `cp/event` frames, for the namespaces that are watched. */
export class Observers implements Disposable {
  readonly #clock: Clock;
  readonly #settings: LiveSettings;
  readonly #audiences = new Map<string, Audience>();
  readonly #subscriptions = new DisposableStack();

  constructor({ bus, clock, settings }: { bus: Bus; clock: Clock; settings: LiveSettings }) {
    this.#clock = clock;
    this.#settings = settings;
    const subscriptions = [
      bus.on('member.joined', ({ namespace, id, type, instanceId, labels }) => {
        const fields = { agent: id, type, instance_id: instanceId, labels };
        this.#announce(namespace, { event: 'agent_registered', ...fields });
      }),
      bus.on('member.left', ({ member, reason }) => {
        const fields = { agent: member.id, instance_id: member.instanceId, reason };
        this.#announce(member.namespace, { event: 'agent_deregistered', ...fields });
      }),
      bus.on('delegation.started', (work) => {
        if (this.count(work.namespace) > 0) this.#announce(work.namespace, this.#requested(work));
      }),
      bus.on('delegation.ended', (work) => {
        // Work that never left the queue was never announced.
        if (this.count(work.namespace) === 0 || work.startedAt === undefined) return;
        this.#announce(work.namespace, this.#ended(work));
      }),
    ];
    for (const subscription of subscriptions) this.#subscriptions.use(subscription);
  }

  count(namespace: string): number {
    return this.#audiences.get(namespace)?.outboxes.size ?? 0;
  }

  add(namespace: string, outbox: Outbox): void {
    const audience = this.#audiences.getOrInsert(namespace, { outboxes: new Set(), seq: 0 });
    audience.outboxes.add(outbox);
  }

  remove(namespace: string, outbox: Outbox): void {
    this.#audiences.get(namespace)?.outboxes.delete(outbox);
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #announce(namespace: string, fields: object): void {
    const audience = this.#audiences.get(namespace);
    if (!audience?.outboxes.size) return;
    const ts = timestampOf(this.#clock.now());
    const frame = eventFrame({ seq: ++audience.seq, ts, namespace, ...fields });
    // A refused frame shows as a gap in `seq`; a slow observer must not hold anything up.
    for (const outbox of audience.outboxes) outbox.send(frame);
  }

  #requested(work: Delegation): object {
    return {
      event: 'delegation_requested',
      ...referenceTo(work),
      deadline: timestampOf(work.deadline),
      chain: work.chain,
      prompt_excerpt: this.#content(work, work.prompt),
    };
  }

  #ended(work: EndedDelegation): object {
    const { cause, status, result, error, by } = work.outcome;
    const reason = FREE_TEXT.has(cause) ? this.#content(work, error) : this.#excerpt(error);
    if (CANCELLATIONS.has(cause)) {
      return { event: 'delegation_cancelled', ...referenceTo(work), by, reason };
    }
    return {
      event: 'delegation_completed',
      ...referenceTo(work),
      status,
      result_excerpt: this.#content(work, result),
      error: reason,
    };
  }

  #content({ namespace }: Delegation, text: string | undefined): string | undefined {
    const { metadataOnly } = this.#settings.current.policy.namespace(namespace);
    return metadataOnly ? undefined : this.#excerpt(text);
  }

  #excerpt(text: string | undefined): string | undefined {
    return text && truncate(text, this.#settings.current.maxEventExcerptBytes);
  }
}

function referenceTo({ alias, admission, initiator, to }: Delegation): object {
  return { delegation_id: alias, admission, from: initiator.id, to };
}
