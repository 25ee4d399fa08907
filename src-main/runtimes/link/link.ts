import { isDeepStrictEqual } from 'node:util';
import { newId } from '../../base/ids.ts';
import type { Member } from '../../plane/member.ts';
import type { EntryStatus } from '../../registry/kind.ts';
import { Attendance } from './attendance.ts';
import { Errand, type ErrandParts } from './errand.ts';
import { Exchange, type Station } from './exchange.ts';
import { MAX_HEADER_BYTES } from './frame.ts';
import { Uplink, type UplinkParts } from './uplink.ts';
import { MAX_OFFERS, presenceSchema, read, subjects, type AgentOffer } from './messages.ts';
import { agentOffersOf, slipsIn, thatFit, type OfferParts } from './offers.ts';
import { type LinkEntry } from './schema.ts';
import { Visit, type Host, type VisitParts } from './visit.ts';

export type LinkParts = UplinkParts & ErrandParts & VisitParts & OfferParts;

/** One entry in force: its connection, the machines on it, and the work that crosses it. */
export class Link implements Host, AsyncDisposable {
  readonly self: Station;
  entry: LinkEntry;
  readonly #parts: LinkParts;
  readonly #statusChanged: () => void;
  readonly #exchange: Exchange;
  readonly #attendance: Attendance;
  readonly #errands = new Set<Errand>();
  readonly #visits = new Set<Visit>();
  readonly #owned = new DisposableStack();
  #uplink: Uplink;
  /** The closing of the uplinks that it used before. */
  #retired: Promise<unknown> = Promise.resolve();
  #offers?: AgentOffer[];
  /** How many of the offers did not fit in the last announcement. */
  #leftOut = 0;

  constructor(parts: LinkParts, entry: LinkEntry, statusChanged: () => void) {
    this.#parts = parts;
    this.entry = entry;
    this.#statusChanged = statusChanged;
    const self = { machine: entry.machine, leaseSecs: entry.leaseSecs, instance: newId() };
    this.self = self;
    this.#exchange = new Exchange({
      ...parts,
      self,
      uplink: () => this.#uplink,
      serve: (from, talk) => keep(this.#visits, new Visit(parts, this, from, talk)),
    });
    this.#attendance = this.#owned.use(
      new Attendance({
        ...parts,
        self,
        share: () => this.entry.share,
        offers: () => this.#offersThatFit(),
        send: (work, to) =>
          keep(this.#errands, new Errand(parts, work, { ...to, exchange: this.#exchange })),
        publish: (presence) =>
          this.#uplink.publish(
            subjects.presence(self.machine),
            Buffer.from(JSON.stringify(presence)),
          ),
        problemsChanged: statusChanged,
      }),
    );
    const { bus } = parts;
    this.#owned.use(bus.on('member.joined', (member) => this.#followRoster(member)));
    this.#owned.use(bus.on('member.changed', (member) => this.#followRoster(member)));
    this.#owned.use(bus.on('member.left', ({ member }) => this.#followRoster(member)));
    this.#owned.use(bus.on('settings.changed', () => this.#followSettings()));
    this.#uplink = this.#newUplink();
  }

  get offers(): readonly AgentOffer[] {
    if (this.#owned.disposed) return [];
    return (this.#offers ??= agentOffersOf(this.#parts, this.entry.share));
  }

  get status(): EntryStatus {
    const { status } = this.#uplink;
    const bounds = `${MAX_OFFERS} agents or the server's max_payload`;
    const leftOut =
      this.#leftOut > 0 ? `${this.#leftOut} agents are not offered: over ${bounds}.` : [];
    const slips = slipsIn(this.#parts, this.entry.share);
    const problems = [status.lastError ?? [], this.#attendance.problems, leftOut, slips].flat();
    return {
      ...status,
      reachability: this.#attendance.ousted ? 'unreachable' : status.reachability,
      lastError: problems.join(' ') || undefined,
    };
  }

  /** For an entry with the same `machine` and `leaseSecs`. Work that is still shared goes on. */
  redefine(entry: LinkEntry): void {
    const addressOf = ({ url, auth, tls, allowPlaintext }: LinkEntry): unknown[] => [
      url,
      auth,
      tls,
      allowPlaintext,
    ];
    const moves = !isDeepStrictEqual(addressOf(entry), addressOf(this.entry));
    this.entry = entry;
    if (moves) {
      this.#retired = Promise.all([this.#retired, this.#uplink[Symbol.asyncDispose]()]);
      this.#uplink = this.#newUplink();
    }
    this.#followSettings();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const reason = `The link of ${this.self.machine} was closed.`;
    this.#owned.dispose();
    for (const errand of this.#errands) errand.abandon(reason);
    for (const visit of this.#visits) visit.stop('target_disconnected', reason);
    await Promise.all([...this.#visits].map(({ over }) => over));
    this.#exchange[Symbol.dispose]();
    await Promise.all([this.#retired, this.#uplink[Symbol.asyncDispose]()]);
  }

  #newUplink(): Uplink {
    const { machine } = this.self;
    const present = (act: () => void): void => (this.#owned.disposed ? undefined : act());
    return new Uplink(this.#parts, this.entry, {
      listeners: {
        [subjects.presence('*')]: (from, data) => {
          const presence = read(presenceSchema, data.toString());
          if (presence?.type === 'roll-call') this.#exchange.resend();
          if (presence) present(() => this.#attendance.hear(from, this.#parts.mask.data(presence)));
        },
        [subjects.serve(machine, '*')]: (from, data) =>
          this.#exchange.receive('serving', from, data),
        [subjects.reply(machine, '*')]: (from, data) =>
          this.#exchange.receive('initiating', from, data),
      },
      connected: () => {
        present(() => this.#attendance.callTheRoll());
        this.#exchange.resend();
      },
      statusChanged: this.#statusChanged,
    });
  }

  #offersThatFit(): AgentOffer[] {
    const { maxPayload } = this.#uplink;
    const fitting = thatFit(this.#parts.mask.data(this.offers), maxPayload - MAX_HEADER_BYTES);
    const leftOut = maxPayload === 0 ? 0 : this.offers.length - fitting.length;
    if (leftOut !== this.#leftOut) {
      this.#leftOut = leftOut;
      this.#statusChanged();
    }
    return fitting;
  }

  #followRoster({ kind, namespace }: Member): void {
    if (kind === 'linked' || !this.entry.share.includes(namespace)) return;
    this.#offers = undefined;
    this.#attendance.announceSoon();
  }

  #followSettings(): void {
    this.#offers = undefined;
    for (const visit of this.#visits) visit.reconsider();
    this.#attendance.followSettings();
  }
}

function keep<Work extends { readonly over: Promise<void> }>(open: Set<Work>, work: Work): Work {
  open.add(work);
  void work.over.then(() => open.delete(work));
  return work;
}
