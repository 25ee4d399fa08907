import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../base/clock.ts';
import { messageOf } from '../../base/refusal.ts';
import { truncate } from '../../base/truncate.ts';
import type { Delegation } from '../../plane/delegation.ts';
import type { Member, Profile, Runtime } from '../../plane/member.ts';
import type { Roster } from '../../plane/roster.ts';
import type { EntryStatus } from '../../registry/kind.ts';
import { addressOf, type AddressParts } from './address.ts';
import { profileOf } from './card.ts';
import type { EndpointConnection } from './connection.ts';
import type { Errands } from './errands.ts';
import { Patience } from './patience.ts';
import type { EndpointEntry } from './schema.ts';

/** An endpoint that is down is tried after this long, then twice as long, up to `refreshSecs`. */
const FIRST_RETRY_SECS = 0.5;
/** Of a task's error on the entry's row. The delegation keeps the rest. */
const MAX_SHOWN_BYTES = 512;

export interface RemoteAgentParts extends AddressParts {
  readonly roster: Roster;
  readonly clock: Clock;
  readonly errands: Errands;
  readonly statusChanged: () => void;
}

/** One endpoint, which is on the roster for as long as its card can be read. */
export class RemoteAgent implements Runtime, Disposable {
  readonly needsDeadline = true;
  readonly #parts: RemoteAgentParts;
  #entry: EndpointEntry;
  /** What new work uses. Just after an edit it is pending, so none goes to the old address. */
  #connection: Promise<EndpointConnection>;
  #member?: Member;
  #status: EntryStatus = { reachability: 'unknown' };
  #retrySecs = FIRST_RETRY_SECS;
  /** A task could not reach it, so its card alone is no proof that it is up. */
  #inDoubt = false;
  #timer?: Disposable;
  /** Absent once it is disposed of. */
  #latestLook?: symbol;
  readonly #closed = new AbortController();

  constructor(parts: RemoteAgentParts, entry: EndpointEntry) {
    this.#parts = parts;
    this.#entry = entry;
    this.#connection = this.#look();
  }

  get entry(): EndpointEntry {
    return this.#entry;
  }

  get status(): EntryStatus {
    return this.#status;
  }

  redefine(entry: EndpointEntry): void {
    if (entry === this.#entry) return;
    this.#entry = entry;
    this.#status = { reachability: 'unknown' };
    this.reconnect();
  }

  reconnect(): void {
    this.#retrySecs = FIRST_RETRY_SECS;
    this.#connection = this.#look();
  }

  start(work: Delegation): boolean {
    const entry = this.#entry;
    this.#parts.errands.start(work, {
      connection: this.#connection,
      timeoutSecs: entry.timeoutSecs,
      failed: ({ status, error = '' }) => {
        if (entry !== this.#entry || !this.#latestLook) return;
        this.#show({ ...this.#status, lastError: truncate(error, MAX_SHOWN_BYTES) });
        this.#inDoubt ||= status === 'target_disconnected';
        void this.#look();
      },
    });
    return true;
  }

  abort(work: Delegation): void {
    this.#parts.errands.abort(work);
  }

  /** Work in flight goes on, and may still be waiting for the card. */
  [Symbol.dispose](): void {
    this.#latestLook = undefined;
    this.#timer?.[Symbol.dispose]();
    if (!this.#member?.serving.size) this.#closed.abort();
    this.#leave();
  }

  /** Reads the card. Of looks that overlap, only the latest counts. */
  #look(): Promise<EndpointConnection> {
    const look = (this.#latestLook = Symbol());
    this.#timer?.[Symbol.dispose]();
    const connection = this.#connect(this.#entry);
    connection.then(
      (made) => look === this.#latestLook && this.#up(made),
      (error: unknown) => look === this.#latestLook && this.#down(error),
    );
    return connection;
  }

  async #connect(entry: EndpointEntry): Promise<EndpointConnection> {
    const { clock, errands } = this.#parts;
    const { connect, knock } = await import('./protocol.ts');
    const unwanted = AbortSignal.any([this.#closed.signal, errands.abandoned]);
    using patience = new Patience(clock, entry.timeoutSecs, unwanted);
    const connection = await connect(addressOf(entry, this.#parts), patience.renew().signal, clock);
    if (this.#inDoubt) await knock(connection, patience.renew().signal);
    return connection;
  }

  #up(connection: EndpointConnection): void {
    const { reachability, lastError } = this.#status;
    this.#connection = Promise.resolve(connection);
    this.#inDoubt = false;
    this.#retrySecs = FIRST_RETRY_SECS;
    this.#lookAfter(this.#entry.refreshSecs);
    this.#enlist(this.#parts.mask.data(profileOf(this.#entry, connection.card)));
    this.#show({
      reachability: 'reachable',
      latencyMs: connection.latencyMs,
      // The error of a task stays on show; that of an outage goes with the outage.
      lastError: reachability === 'reachable' ? lastError : undefined,
    });
  }

  #down(error: unknown): void {
    this.#lookAfter(Math.min(this.#retrySecs, this.#entry.refreshSecs));
    this.#retrySecs *= 2;
    this.#leave();
    this.#show({ reachability: 'unreachable', lastError: this.#parts.mask.text(messageOf(error)) });
  }

  #lookAfter(seconds: number): void {
    this.#timer = this.#parts.clock.after(seconds * 1000, () => void this.#look());
  }

  #enlist(profile: Profile): void {
    const { roster } = this.#parts;
    const member = this.#member;
    if (!member) this.#member = roster.join(profile, this);
    else if (!isDeepStrictEqual({ ...member, ...profile }, member)) roster.update(member, profile);
  }

  #leave(): void {
    if (this.#member) this.#parts.roster.remove(this.#member, 'disconnect');
    this.#member = undefined;
  }

  #show(status: EntryStatus): void {
    if (isDeepStrictEqual(status, this.#status)) return;
    this.#status = status;
    this.#parts.statusChanged();
  }
}
