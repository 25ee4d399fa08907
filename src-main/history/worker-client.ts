import { Worker } from 'node:worker_threads';
import { programPath } from '../base/programs.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import type { Operations, WorkerReply, Request } from './messages.ts';

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** Calls `worker.ts`, which owns the database. Every failure is a {@link Refusal}. */
export class WorkerClient implements AsyncDisposable {
  readonly #worker = new Worker(programPath('history-worker'), { execArgv: [] });
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #calls = 0;
  #gone?: Refusal;

  constructor() {
    this.#worker.on('message', (reply: WorkerReply) => {
      const caller = this.#waiting.get(reply.id);
      this.#waiting.delete(reply.id);
      if ('failure' in reply) caller?.reject(new Refusal(reply.kind, reply.failure));
      else caller?.resolve(reply.value);
    });
    this.#worker.on('error', (error) => {
      this.#lose(`its thread failed: ${messageOf(error)}`);
    });
    this.#worker.on('exit', () => {
      this.#lose('history is closed');
    });
  }

  call<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<ResultOf<Name>> {
    if (this.#gone) return Promise.reject(this.#gone);
    const id = ++this.#calls;
    const caller = Promise.withResolvers<unknown>();
    this.#worker.postMessage({ id, operation, args } satisfies Request);
    this.#waiting.set(id, caller);
    return caller.promise as Promise<ResultOf<Name>>;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#worker.terminate();
  }

  #lose(cause: string): void {
    this.#gone ??= new Refusal('unavailable', cause);
    for (const caller of this.#waiting.values()) caller.reject(this.#gone);
    this.#waiting.clear();
  }
}
