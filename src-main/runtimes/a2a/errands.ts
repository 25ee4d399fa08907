import { addAbortListener } from 'node:events';
import type { Clock } from '../../base/clock.ts';
import type { Log } from '../../base/log.ts';
import type { Mask } from '../../base/mask.ts';
import { messageOf } from '../../base/refusal.ts';
import { truncate } from '../../base/truncate.ts';
import type { Questions } from '../../gate/questions.ts';
import type { Delegation, Report } from '../../plane/delegation.ts';
import type { Router } from '../../plane/router.ts';
import type { EndpointConnection } from './connection.ts';
import { isOutage } from './fetch.ts';
import type { RemoteTask } from './task.ts';

const MAX_QUESTION_BYTES = 16 * 1024;
const MAX_ERROR_BYTES = 2048;
/** How long quitting waits for agents to be told to cancel. */
const FAREWELL_MS = 1000;
const FAILURES = new Set<Report['status']>(['failed', 'target_disconnected']);
const EMPTY_REPLY = 'Go ahead.';

export interface ErrandsParts {
  readonly router: Router;
  readonly questions: Questions;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly log: Log;
}

/** What a piece of work keeps of its endpoint, whatever becomes of the entry. */
export interface ErrandEndpoint {
  readonly connection: Promise<EndpointConnection>;
  readonly timeoutSecs: number;
  readonly failed: (report: Report) => void;
}

/** The delegations that are out at remote agents. */
export class Errands implements AsyncDisposable {
  readonly #parts: ErrandsParts;
  readonly #out = new Map<Delegation, { unwanted: AbortController; over: Promise<void> }>();
  readonly #abandoned = new AbortController();

  constructor(parts: ErrandsParts) {
    this.#parts = parts;
  }

  /** Aborts when Flotilla is quitting and can wait no longer. */
  get abandoned(): AbortSignal {
    return this.#abandoned.signal;
  }

  start(work: Delegation, destination: ErrandEndpoint): void {
    const unwanted = new AbortController();
    const over = this.#run(work, destination, unwanted.signal).finally(() =>
      this.#out.delete(work),
    );
    this.#out.set(work, { unwanted, over });
  }

  abort(work: Delegation): void {
    this.#out.get(work)?.unwanted.abort();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using _timer = this.#parts.clock.after(FAREWELL_MS, () => this.#abandoned.abort());
    for (const work of this.#out.keys()) this.abort(work);
    await Promise.all(this.#out.values().map(({ over }) => over));
  }

  async #run(work: Delegation, destination: ErrandEndpoint, unwanted: AbortSignal): Promise<void> {
    const { router, clock, mask, log } = this.#parts;
    const end = (given: Report): void => {
      const report = mask.data(given);
      if (FAILURES.has(report.status) && !unwanted.aborted) destination.failed(report);
      router.report(work, report);
    };
    let task: RemoteTask | undefined;
    try {
      const connection = await destination.connection;
      const protocol = await import('./protocol.ts');
      task = new protocol.RemoteTask({
        ...connection,
        clock,
        unwanted,
        abandoned: this.#abandoned.signal,
        timeoutSecs: destination.timeoutSecs,
        ask: (question) => this.#ask(work, question, unwanted),
      });
      const report = await task.run(work.prompt);
      if (report) end(report);
    } catch (cause) {
      const error = truncate(mask.text(messageOf(cause)), MAX_ERROR_BYTES);
      end({ status: isOutage(cause) ? 'target_disconnected' : 'failed', error });
    }
    await task?.cancel().catch((error: unknown) => {
      log.warn({ err: error, delegation: work.id }, 'a remote task may still be running');
    });
  }

  async #ask(work: Delegation, text: string, unwanted: AbortSignal): Promise<string | undefined> {
    if (unwanted.aborted) return undefined;
    const { questions, router, mask } = this.#parts;
    const reply = Promise.withResolvers<string | undefined>();
    using _onUnwanted = addAbortListener(unwanted, () => reply.resolve(undefined));
    using _question = questions.ask(
      {
        kind: 'input',
        title: `${work.to} asks for input`,
        detail: truncate(mask.text(text), MAX_QUESTION_BYTES),
        choices: { allow: 'Reply', deny: 'Cancel task' },
        agent: work.member?.name,
      },
      ({ decision, note = '' }) => {
        if (decision === 'allow') reply.resolve(note || EMPTY_REPLY);
        else router.cancel(work, { id: 'operator' }, `Its question was declined. ${note}`.trim());
      },
    );
    return await reply.promise;
  }
}
