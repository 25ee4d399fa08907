import { randomBytes } from 'node:crypto';
import { sleep, type Clock } from '../base/clock.ts';
import { Refusal } from '../base/refusal.ts';
import type { Delegation } from '../plane/delegation.ts';
import type { Thread } from '../threads/thread.ts';

const HANDLES_KEPT = 4096;
const MAX_UNREAD_MESSAGES = 100;

export interface Child {
  readonly handle: string;
  readonly work: Delegation;
  /** Sent by the child, and not yet seen by the parent. */
  readonly messages: string[];
  /** Where it worked. Kept here, since its session may be gone before its parent looks. */
  thread?: Thread;
  /** The parent has been told its outcome. */
  collected: boolean;
}

/** The work that one initiator has handed out, by handle, and the means to wait for it. */
export class Children {
  readonly #clock: Clock;
  readonly #byHandle = new Map<string, Child>();
  readonly #byWork = new WeakMap<Delegation, Child>();
  /** Aborted, and replaced, whenever a child has news. */
  #quiet = new AbortController();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  all(): Child[] {
    return [...this.#byHandle.values()];
  }

  of(work: Delegation): Child | undefined {
    return this.#byWork.get(work);
  }

  get(handle: string): Child {
    const child = this.#byHandle.get(handle);
    if (child) return child;
    throw new Refusal('not-found', 'That is not a handle that you were given.');
  }

  /** Only an outcome that was collected is ever forgotten, so there may be no room for more. */
  makeRoom(): void {
    if (this.#byHandle.size < HANDLES_KEPT) return;
    const oldest = this.#byHandle.values().find(({ collected }) => collected);
    if (!oldest) {
      throw new Refusal(
        'saturated',
        `${HANDLES_KEPT} outcomes wait for you. Check some of them first.`,
      );
    }
    this.#byHandle.delete(oldest.handle);
  }

  add(work: Delegation): Child {
    const child = { handle: randomBytes(32).toString('hex'), work, messages: [], collected: false };
    this.#byHandle.set(child.handle, child);
    this.#byWork.set(work, child);
    return child;
  }

  deliver(child: Child, message: string): void {
    if (child.messages.length >= MAX_UNREAD_MESSAGES) {
      throw new Refusal(
        'saturated',
        `Your parent has ${MAX_UNREAD_MESSAGES} unread messages from you.`,
      );
    }
    child.messages.push(message);
    this.wake();
  }

  wake(): void {
    this.#quiet.abort();
    this.#quiet = new AbortController();
  }

  async until(done: () => boolean, milliseconds: number, signal?: AbortSignal): Promise<void> {
    const end = this.#clock.monotonic() + milliseconds;
    while (!done() && !signal?.aborted && this.#clock.monotonic() < end) {
      const woken = AbortSignal.any([this.#quiet.signal, ...(signal ? [signal] : [])]);
      await sleep(this.#clock, end - this.#clock.monotonic(), woken);
    }
    signal?.throwIfAborted();
  }
}
