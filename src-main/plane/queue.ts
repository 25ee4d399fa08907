import { Groups } from '../base/groups.ts';
import type { Delegation } from './delegation.ts';
import { laneOf } from './selection.ts';

/** What work may wait for besides room. */
type Condition = 'storage' | 'release';

/** Work that waits, in order. Work with the same matches forms a lane, which moves as one. */
export class Queue {
  readonly #places = new Map<Delegation, { lane: string; waitsFor: Set<Condition> }>();
  readonly #lanes = new Groups<string, Delegation>();
  readonly #bySession = new Groups<string | undefined, Delegation>();

  get size(): number {
    return this.#places.size;
  }

  of(session: string | undefined): Delegation[] {
    return this.#bySession.of(session);
  }

  add(work: Delegation, waitsFor: readonly Condition[]): void {
    const lane = laneOf(work);
    this.#places.set(work, { lane, waitsFor: new Set(waitsFor) });
    this.#lanes.add(lane, work);
    this.#bySession.add(work.session, work);
  }

  meet(work: Delegation, condition: Condition): void {
    this.#places.get(work)?.waitsFor.delete(condition);
  }

  remove(work: Delegation): void {
    const lane = this.#places.get(work)?.lane;
    if (lane === undefined) return;
    this.#places.delete(work);
    this.#lanes.delete(lane, work);
    this.#bySession.delete(work.session, work);
  }

  /** Gives the work that waits only for room. If one is left in the queue, so is its whole lane. */
  *candidates(): Generator<Delegation> {
    const stuck = new Set<string>();
    for (const [work, { lane, waitsFor }] of this.#places) {
      if (waitsFor.size > 0 || stuck.has(lane)) continue;
      yield work;
      if (this.#places.has(work)) stuck.add(lane);
      if (stuck.isSupersetOf(this.#lanes.byKey)) return;
    }
  }
}
