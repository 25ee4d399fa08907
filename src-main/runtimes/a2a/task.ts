import { addAbortListener } from 'node:events';
import { SendMessageRequest } from '@a2a-js/sdk';
import { sleep, type Clock } from '../../base/clock.ts';
import { newId } from '../../base/ids.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Report } from '../../plane/delegation.ts';
import type { EndpointConnection } from './connection.ts';
import { isOutage } from './fetch.ts';
import { Patience } from './patience.ts';
import { TaskProgress, type TaskEvent } from './progress.ts';

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 2000;
const POLL_SLOWDOWN = 1.5;

export interface TaskParts extends EndpointConnection {
  readonly clock: Clock;
  readonly timeoutSecs: number;
  /** Aborts when the work is no longer wanted. The agent is then told to cancel. */
  readonly unwanted: AbortSignal;
  /** Aborts when there is no time left even for that. */
  readonly abandoned: AbortSignal;
  /** Gives the person's reply, or nothing once the work is unwanted. */
  readonly ask: (question: string) => Promise<string | undefined>;
}

/** One piece of work at a remote agent, from its first message to its end. */
export class RemoteTask {
  readonly #parts: TaskParts;
  readonly #progress = new TaskProgress();

  constructor(parts: TaskParts) {
    this.#parts = parts;
  }

  /** Gives nothing for work that became unwanted. */
  async run(prompt: string): Promise<Report | undefined> {
    const { unwanted, ask } = this.#parts;
    let text: string | undefined = prompt;
    while (text !== undefined && !unwanted.aborted) {
      if (!(await this.#wentOnByItself())) {
        this.#progress.markAnswered();
        await this.#send(text);
      }
      await this.#poll();
      const { question } = this.#progress;
      text = question === undefined ? undefined : await ask(question);
    }
    return this.#progress.report;
  }

  /** Tells the agent to stop, unless it has finished or never named a task. */
  async cancel(): Promise<void> {
    const { client, clock, timeoutSecs, abandoned } = this.#parts;
    const { task, report } = this.#progress;
    if (!task || report) return;
    using patience = new Patience(clock, timeoutSecs, abandoned).renew();
    const request = { tenant: '', id: task.taskId, metadata: undefined };
    await client.cancelTask(request, { signal: patience.signal });
  }

  /** An agent that gets its sign-in may carry on at once, and a finished task refuses a reply. */
  async #wentOnByItself(): Promise<boolean> {
    const progress = this.#progress;
    const wantsSignIn = (): boolean => progress.wantsSignIn;
    if (!progress.task || !wantsSignIn()) return false;
    await this.#refresh(progress.task.taskId);
    return !wantsSignIn();
  }

  async #refresh(id: string): Promise<void> {
    const { client, clock, timeoutSecs, unwanted } = this.#parts;
    using patience = new Patience(clock, timeoutSecs, unwanted).renew();
    const request = { tenant: '', id, historyLength: 0 };
    const value = await client.getTask(request, { signal: patience.signal });
    this.#progress.take({ $case: 'task', value });
  }

  /** Never sends twice, since the agent may have acted on a message whose answer was lost. */
  async #send(text: string): Promise<void> {
    const { clock, timeoutSecs, unwanted, abandoned } = this.#parts;
    const progress = this.#progress;
    const message = { ...progress.task, messageId: newId(), role: 'ROLE_USER', parts: [{ text }] };
    const request = SendMessageRequest.fromJSON({ message });

    // The first answer may take long, as it can be the whole result. It also names the task,
    // without which nothing can be cancelled, so unwanted work waits for it a little longer.
    using patience = new Patience(clock, timeoutSecs, abandoned);
    let heard = false;
    using _onUnwanted = addAbortListener(unwanted, () => {
      if (progress.task) patience[Symbol.dispose]();
      else patience.renew();
    });
    try {
      for await (const news of newsOf(this.#parts, request, patience.signal)) {
        heard = true;
        progress.take(news);
        if (progress.settled || unwanted.aborted) return;
        patience.renew();
      }
    } catch (error) {
      // Polling takes over from a stream that broke or fell silent.
      if (!heard || (error instanceof Refusal && error.kind === 'invalid')) throw error;
    }
  }

  async #poll(): Promise<void> {
    const { clock, timeoutSecs, unwanted } = this.#parts;
    const progress = this.#progress;
    let heardAt = clock.monotonic();
    for (let pause = FIRST_POLL_MS; !progress.settled; pause *= POLL_SLOWDOWN) {
      if (!progress.task) throw new Refusal('unavailable', 'The agent gave no task or message.');
      await sleep(clock, Math.min(pause, SLOWEST_POLL_MS), unwanted);
      if (unwanted.aborted) return;
      try {
        await this.#refresh(progress.task.taskId);
        heardAt = clock.monotonic();
      } catch (error) {
        if (!isOutage(error) || clock.monotonic() - heardAt >= timeoutSecs * 1000) throw error;
      }
    }
  }
}

/** The SDK's own stand-in for a stream would block until the task ends, and so hide its id. */
async function* newsOf(
  { client, streams }: EndpointConnection,
  request: SendMessageRequest,
  signal: AbortSignal,
): AsyncGenerator<TaskEvent> {
  if (streams) {
    for await (const { payload } of client.sendMessageStream(request, { signal })) {
      if (payload) yield payload;
    }
    return;
  }
  const value = await client.sendMessage(request, { signal });
  yield 'messageId' in value ? { $case: 'message', value } : { $case: 'task', value };
}
