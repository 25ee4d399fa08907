import type { Clock } from '../../base/clock.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import type { Delegation, Report } from '../../plane/delegation.ts';
import type { Policy } from '../../plane/policy.ts';
import type { Hearer, Talk } from './exchange.ts';
import { FarGate } from './far-gate.ts';
import { inherit } from './lineage.ts';
import type { VisitNews, AgentOffer, Order, WorkOrder } from './messages.ts';
import { Relay, type RelayParts } from './relay.ts';
import type { LinkEntry } from './schema.ts';

export interface VisitParts extends RelayParts {
  readonly clock: Clock;
  readonly policy: () => Policy;
}

/** The link that a visit came over, as it stands now. */
export interface Host {
  readonly entry: LinkEntry;
  readonly offers: readonly AgentOffer[];
}

/** Work that another machine gave to this one, where it is a delegation like any other. */
export class Visit implements Hearer<Order> {
  /** Resolves once nothing of the work is left, and the initiator has been told. */
  readonly over: Promise<void>;
  readonly #parts: VisitParts;
  readonly #host: Host;
  readonly #from: string;
  readonly #talk: Talk<VisitNews>;
  readonly #end: PromiseWithResolvers<void> = Promise.withResolvers();
  #served?: { readonly order: WorkOrder; readonly gate: FarGate; readonly relay: Relay };
  /** Why it was cut short, which counts for more than the cancelling that follows from it. */
  #cutShort?: Report;

  constructor(parts: VisitParts, host: Host, from: string, talk: Talk<VisitNews>) {
    this.#parts = parts;
    this.#host = host;
    this.#from = from;
    this.#talk = talk;
    this.over = this.#end.promise;
  }

  hear(order: Order): void {
    const served = this.#served;
    switch (order.type) {
      case 'work':
        return served ? this.broken(`${this.#from} gave the work twice.`) : this.#take(order);
      case 'verdict':
        return served?.gate.decide(order.ask, order.verdict);
      case 'answer':
        return void served?.relay.answer(order.id, order);
      case 'look':
        return void served?.relay.look(order.look);
      case 'cancel':
        return this.stop('cancelled', `Cancelled from ${this.#from}. ${order.reason}`.trim());
    }
  }

  broken(fault?: string): void {
    const lease = `leaseSecs = ${this.#host.entry.leaseSecs}`;
    if (fault !== undefined) this.stop('failed', fault);
    else
      this.stop('target_disconnected', `${this.#from} was out of reach for longer than ${lease}.`);
  }

  /** Ends the work if its namespace is no longer shared as it was. */
  reconsider(): void {
    const order = this.#served?.order;
    if (!order || this.#isShared(order)) return;
    this.stop('target_disconnected', `The namespace ${order.namespace} is no longer shared.`);
  }

  stop(status: Report['status'], error: string): void {
    this.#cutShort ??= { status, error };
    if (this.#served) void this.#served.relay.endTree(error);
    else this.#conclude(this.#cutShort);
  }

  #isShared({ namespace, metadataOnly }: WorkOrder): boolean {
    const agrees = metadataOnly === this.#parts.policy().namespace(namespace).metadataOnly;
    return agrees && this.#host.entry.share.includes(namespace);
  }

  #take(order: WorkOrder): void {
    const parts = {
      ...this.#parts,
      send: (news: VisitNews): void => this.#talk.send(news),
      mayApprove: (): boolean => this.#host.entry.approvals === 'either',
    };
    const gate = new FarGate(parts);
    try {
      this.#served = { order, gate, relay: new Relay(parts, this.#enqueue(order, gate), gate) };
    } catch (refusal) {
      this.stop('failed', `${this.#host.entry.machine} refused the work: ${messageOf(refusal)}`);
    }
  }

  #enqueue(order: WorkOrder, overseer: FarGate): Delegation {
    const { router, sessions, clock, policy } = this.#parts;
    const { namespace, name, prompt, msLeft } = order;
    const { entry, offers } = this.#host;
    const offer = offers.find((one) => one.namespace === namespace && one.name === name);
    // One message whether it is unshared or absent, so that it tells nothing of what is here.
    if (!offer || !this.#isShared(order)) {
      throw new Refusal('not-found', `it shares no agent ${namespace}/${name}`);
    }
    const { initiator, above } = inherit(order, { here: entry.machine, there: this.#from });
    const localOnly = offer.farKind === 'local';
    // Under Pause all a session starts held. Any other agent can be held only by not being asked.
    const withheld = sessions.pausedAll && !localOnly;
    const tell = (_: Delegation, text: string): void => this.#talk.send({ type: 'tell', text });
    const { work, stored } = router.enqueue({
      initiator: { ...initiator, ended: ({ outcome }) => void this.#ended(outcome) },
      above,
      namespace,
      target: { name },
      prompt,
      deadline:
        msLeft === undefined
          ? undefined
          : clock.now() + Math.min(msLeft, policy().maxDeadlineSecs * 1000),
      brief: {
        overseer,
        ceiling: order.approval,
        localOnly,
        tell: order.listens ? tell : undefined,
      },
      withheld,
    });
    if (withheld) sessions.releaseOnResume(work);
    // Work that cannot be stored ends as failed, which is how the initiator hears of it.
    stored.catch(() => undefined);
    return work;
  }

  async #ended(outcome: Report): Promise<void> {
    using relay = this.#served?.relay;
    await relay?.endTree(outcome.error ?? 'The work that it belonged to has ended.');
    this.#conclude(outcome.status === 'cancelled' ? (this.#cutShort ?? outcome) : outcome);
  }

  #conclude({ status, result, error }: Report): void {
    this.#talk.send({ type: 'outcome', status, result, error });
    this.#talk.finish();
    this.#end.resolve();
  }
}
