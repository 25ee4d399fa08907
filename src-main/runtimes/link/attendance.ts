import type { Clock } from '../../base/clock.ts';
import type { LeaveReason } from '../../plane/member.ts';
import type { Station } from './exchange.ts';
import type { Here, AgentOffer, Presence } from './messages.ts';
import { Peer, type PeerParts } from './peer.ts';

/** How long the machines have to answer a roll call. */
export const ROLL_CALL_MS = 300;
const BEATS_PER_LEASE = 5;
/** A burst of changes makes one announcement. */
const GATHER_MS = 10;
const MAX_PEERS = 256;

export interface AttendanceParts extends PeerParts {
  readonly clock: Clock;
  readonly self: Station;
  readonly offers: () => AgentOffer[];
  readonly publish: (presence: Presence) => void;
  readonly problemsChanged: () => void;
}

export function nameTaken(machine: string): string {
  return `Another machine on this server is called ${machine} already. Give this one another name.`;
}

/**
 * Announces this machine, and keeps track of the others. It takes its name only after a roll call
 * in which nobody answered to it. Of two that hold one name after a partition, the later gives way.
 */
export class Attendance implements Disposable {
  readonly #parts: AttendanceParts;
  readonly #peers = new Map<string, Peer>();
  /** Timers by purpose. Setting one replaces the last. */
  readonly #timers = new Map<string, Disposable>();
  #standing: 'calling' | 'present' | 'ousted' = 'calling';

  constructor(parts: AttendanceParts) {
    this.#parts = parts;
    const beatMs = (parts.self.leaseSecs * 1000) / BEATS_PER_LEASE;
    this.#timers.set(
      'beat',
      parts.clock.every(beatMs, () => this.#announce()),
    );
  }

  get ousted(): boolean {
    return this.#standing === 'ousted';
  }

  get problems(): string[] {
    const { machine } = this.#parts.self;
    if (this.#standing === 'ousted') return [nameTaken(machine)];
    const problems = [...this.#peers.values()].flatMap(({ problem }) => problem ?? []);
    const envied = `Another machine also wants the name ${machine}, and is kept off the link.`;
    return this.#timers.has('envied') ? [envied, ...problems] : problems;
  }

  /** For each new connection. */
  callTheRoll(): void {
    this.#parts.publish({ type: 'roll-call' });
    if (this.#standing !== 'calling') return this.#announce();
    this.#after('claim', ROLL_CALL_MS, () => {
      this.#standing = 'present';
      this.followSettings();
    });
  }

  announceSoon(): void {
    if (!this.#timers.has('announce')) this.#after('announce', GATHER_MS, () => this.#announce());
  }

  followSettings(): void {
    if (this.#standing === 'present') for (const peer of this.#peers.values()) peer.follow();
    this.announceSoon();
    this.#parts.problemsChanged();
  }

  hear(from: string, presence: Presence): void {
    if (presence.type === 'roll-call') return this.announceSoon();
    if (from === this.#parts.self.machine) return this.#hearNamesake(presence);
    if (presence.type === 'here') return this.#meet(from, presence);
    if (presence.type === 'gone' && presence.instance === this.#peers.get(from)?.station.instance) {
      this.#drop(from, 'disconnect');
    }
  }

  [Symbol.dispose](): void {
    this.#giveWay();
    for (const timer of this.#timers.values()) timer[Symbol.dispose]();
  }

  #announce(): void {
    const { self, offers, publish } = this.#parts;
    const { instance, leaseSecs } = self;
    if (this.#standing === 'ousted') publish({ type: 'clash' });
    if (this.#standing === 'present')
      publish({ type: 'here', instance, leaseSecs, offers: offers() });
  }

  #meet(machine: string, here: Here): void {
    const known = this.#peers.get(machine);
    if (this.#standing === 'ousted' || (!known && this.#peers.size >= MAX_PEERS)) return;
    const isPresent = this.#standing === 'present';
    const peer = known && isPresent ? known : new Peer(this.#parts, machine, here);
    const { problem } = known ?? {};
    this.#peers.set(machine, peer);
    this.#after(`lease of ${machine}`, here.leaseSecs * 1000, () =>
      this.#drop(machine, 'lease_expired'),
    );
    // Until its own name is settled, this machine gives no work.
    if (isPresent) peer.follow(here);
    if (peer.problem !== problem) this.#parts.problemsChanged();
  }

  #drop(machine: string, reason: LeaveReason): void {
    this.#peers.get(machine)?.leave(reason);
    if (this.#peers.delete(machine)) this.#parts.problemsChanged();
  }

  #hearNamesake(presence: Presence): void {
    const { self } = this.#parts;
    if (
      presence.type === 'here' &&
      (this.#standing !== 'present' || presence.instance < self.instance)
    ) {
      this.#giveWay();
      this.#after('claim', presence.leaseSecs * 1000, () => this.#tryAgain());
    } else if (presence.type === 'gone' && this.#standing === 'ousted') {
      this.#tryAgain();
    } else if (this.#standing === 'present') {
      // The others may have taken the namesake's word for this machine's.
      if (presence.type !== 'clash') this.announceSoon();
      this.#after('envied', self.leaseSecs * 1000, () => this.#parts.problemsChanged());
    }
    this.#parts.problemsChanged();
  }

  #giveWay(): void {
    const { self, publish } = this.#parts;
    if (this.#standing === 'present') publish({ type: 'gone', instance: self.instance });
    this.#standing = 'ousted';
    for (const machine of this.#peers.keys()) this.#drop(machine, 'disconnect');
  }

  #tryAgain(): void {
    this.#standing = 'calling';
    this.callTheRoll();
  }

  #after(purpose: string, milliseconds: number, action: () => void): void {
    this.#timers.get(purpose)?.[Symbol.dispose]();
    const timer = this.#parts.clock.after(milliseconds, () => {
      this.#timers.delete(purpose);
      action();
    });
    this.#timers.set(purpose, timer);
  }
}
