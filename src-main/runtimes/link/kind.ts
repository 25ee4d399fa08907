import { sleep } from '../../base/clock.ts';
import { climbs, gainsItem } from '../../base/raises.ts';
import { Refusal } from '../../base/refusal.ts';
import { logicalId } from '../../plane/identity.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../../registry/kind.ts';
import { nameTaken, ROLL_CALL_MS } from './attendance.ts';
import { connectTo, listen, watchErrors } from './uplink.ts';
import { at } from './lineage.ts';
import { Link, type LinkParts } from './link.ts';
import { presenceSchema, read, subjects, type Here, type Presence } from './messages.ts';
import { linkSchema, type LinkEntry } from './schema.ts';

const UNIT = 'links';

type Parts = LinkParts & KindParts<LinkEntry>;

export const linkKind: Kind<LinkEntry, LinkParts> = {
  unit: UNIT,
  title: 'Links',
  noun: 'link',
  schema: linkSchema,
  runs: ['url', 'auth', 'tls', 'machine'],
  rights: {
    share: gainsItem,
    approvals: climbs(['here', 'either']),
    allowPlaintext: climbs([false, true]),
  },
  open: (parts) => new Links(parts),
};

/** Keeps one link for each entry that is in force. */
class Links implements Steward<LinkEntry> {
  readonly #parts: Parts;
  readonly #links = new Map<string, Link>();
  readonly #subscription: Disposable;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#subscription = parts.bus.on('registry.changed', () =>
      this.#follow(parts.registry.entries()),
    );
    this.#follow(parts.registry.entries());
  }

  /** Calls the roll, tries the subscriptions that work needs, and offers nothing. */
  async test(entry: LinkEntry, signal: AbortSignal): Promise<Findings> {
    const { clock, mask } = this.#parts;
    const connection = await connectTo(entry, this.#parts);
    await using owned = new AsyncDisposableStack();
    owned.defer(() => connection.close());
    const machines = new Map<string, Here>();
    const refusals: Error[] = [];
    const hear = (from: string, data: Buffer): void => {
      const presence = read(presenceSchema, data.toString());
      if (presence?.type === 'here' && !this.#isOwn(presence)) machines.set(from, presence);
    };
    const refused = (error: Error): void => void refusals.push(error);
    void watchErrors(connection, refused);
    listen(connection, subjects.presence('*'), hear, refused);
    for (const subject of [subjects.serve, subjects.reply]) {
      listen(connection, subject(entry.machine, '*'), () => undefined, refused);
    }
    const rollCall: Presence = { type: 'roll-call' };
    connection.publish(subjects.presence(entry.machine), JSON.stringify(rollCall));
    await connection.flush();
    await sleep(clock, ROLL_CALL_MS, signal);
    signal.throwIfAborted();
    if (refusals[0]) throw refusals[0];
    if (machines.has(entry.machine)) throw new Refusal('conflict', nameTaken(entry.machine));

    const { version = '', tls_required, tls_available } = connection.info ?? {};
    const items = [...machines].flatMap(([machine, { offers }]) =>
      offers.map(({ namespace, name, description }) => ({
        id: logicalId({ namespace, name: at(name, machine) }),
        description,
      })),
    );
    return mask.data({
      facts: [
        { label: 'Server', value: `NATS ${version}` },
        { label: 'Encrypted', value: tls_required || tls_available ? 'Yes, with TLS' : 'No' },
        { label: 'Other machines', value: [...machines.keys()].sort().join(', ') || 'None' },
      ],
      groups: items.length > 0 ? [{ title: 'Their agents', items }] : [],
    });
  }

  statusOf(name: string): EntryStatus {
    return this.#links.get(name)?.status ?? { reachability: 'unknown' };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscription[Symbol.dispose]();
    this.#follow([]);
    await this.#closing;
  }

  #isOwn({ instance }: Here): boolean {
    return this.#links.values().some(({ self }) => self.instance === instance);
  }

  #follow(entries: readonly LinkEntry[]): void {
    for (const [name, link] of this.#links) {
      const entry = entries.find((one) => one.name === name);
      if (entry?.machine === link.self.machine && entry.leaseSecs === link.self.leaseSecs) continue;
      this.#links.delete(name);
      this.#closing = Promise.all([this.#closing, link[Symbol.asyncDispose]()]);
    }
    const statusChanged = (): void => this.#parts.bus.emit('registry.status', { unit: UNIT });
    for (const entry of entries) {
      const link = this.#links.get(entry.name);
      if (!link) this.#links.set(entry.name, new Link(this.#parts, entry, statusChanged));
      else if (link.entry !== entry) link.redefine(entry);
    }
  }
}
