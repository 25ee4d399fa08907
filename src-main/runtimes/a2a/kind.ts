import type { Bus } from '../../base/bus.ts';
import { differs } from '../../base/raises.ts';
import { logicalId } from '../../plane/identity.ts';
import type { Roster } from '../../plane/roster.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../../registry/kind.ts';
import { addressOf } from './address.ts';
import { findingsOf } from './card.ts';
import { Errands, type ErrandsParts } from './errands.ts';
import { Patience } from './patience.ts';
import { RemoteAgent } from './remote-agent.ts';
import { endpointSchema, type EndpointEntry } from './schema.ts';

const UNIT = 'a2a-endpoints';

interface Needs extends ErrandsParts {
  readonly bus: Bus;
  readonly roster: Roster;
}

export const endpointKind: Kind<EndpointEntry, Needs> = {
  unit: UNIT,
  title: 'A2A agents',
  noun: 'A2A agent',
  schema: endpointSchema,
  runs: ['url', 'auth'],
  // These decide which work leaves the machine.
  rights: { namespace: differs, labels: differs },
  memberOf: logicalId,
  open: (parts) => new Endpoints(parts),
};

/** Keeps one remote agent for each entry that is in force. */
class Endpoints implements Steward<EndpointEntry> {
  readonly #parts: Needs & KindParts<EndpointEntry>;
  readonly #errands: Errands;
  readonly #agents = new Map<string, RemoteAgent>();
  readonly #subscriptions = new DisposableStack();

  constructor(parts: Needs & KindParts<EndpointEntry>) {
    this.#parts = parts;
    this.#errands = new Errands(parts);
    this.#subscriptions.use(parts.bus.on('registry.changed', () => this.#followFiles()));
    this.#subscriptions.use(parts.bus.on('keys.changed', () => this.#followSecrets()));
    this.#followFiles();
  }

  async test(entry: EndpointEntry, signal: AbortSignal): Promise<Findings> {
    const { clock } = this.#parts;
    const { connect, knock } = await import('./protocol.ts');
    using patience = new Patience(clock, entry.timeoutSecs, signal).renew();
    const connection = await connect(addressOf(entry, this.#parts), patience.signal, clock);
    await knock(connection, patience.renew().signal);
    return findingsOf(connection);
  }

  statusOf(name: string): EntryStatus {
    return this.#agents.get(name)?.status ?? { reachability: 'unknown' };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscriptions.dispose();
    for (const agent of this.#agents.values()) agent[Symbol.dispose]();
    await this.#errands[Symbol.asyncDispose]();
  }

  #followFiles(): void {
    const { registry, bus } = this.#parts;
    const entries = new Map(registry.entries().map((entry) => [entry.name, entry]));
    for (const [name, agent] of this.#agents) {
      if (entries.get(name)?.namespace === agent.entry.namespace) continue;
      this.#agents.delete(name);
      agent[Symbol.dispose]();
    }
    const statusChanged = (): void => bus.emit('registry.status', { unit: UNIT });
    const parts = { ...this.#parts, errands: this.#errands, statusChanged };
    for (const [name, entry] of entries) {
      const agent = this.#agents.get(name);
      if (agent) agent.redefine(entry);
      else this.#agents.set(name, new RemoteAgent(parts, entry));
    }
  }

  #followSecrets(): void {
    for (const agent of this.#agents.values()) {
      if (agent.entry.grants.includes('secrets')) agent.reconnect();
    }
  }
}
