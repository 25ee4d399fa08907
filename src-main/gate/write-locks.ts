export interface Writer {
  /** The thread that it waited for is free. */
  retry(): void;
}

/** One writer at a time for each thread. */
export class WriteLocks {
  readonly #locks = new Map<string, { readonly holder: Writer; readonly waiting: Set<Writer> }>();

  take(thread: string, writer: Writer): boolean {
    const lock = this.#locks.get(thread);
    if (!lock) this.#locks.set(thread, { holder: writer, waiting: new Set() });
    else if (lock.holder !== writer) lock.waiting.add(writer);
    return !lock || lock.holder === writer;
  }

  isWaiting(thread: string, writer: Writer): boolean {
    return this.#locks.get(thread)?.waiting.has(writer) ?? false;
  }

  release(thread: string, writer: Writer): void {
    const lock = this.#locks.get(thread);
    if (lock?.holder !== writer) return;
    this.#locks.delete(thread);
    // Deferred, since a gate may be in the middle of letting a call through.
    for (const waiting of lock.waiting) queueMicrotask(() => waiting.retry());
  }
}
