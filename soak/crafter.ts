import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { joinAsWorker, type Task } from '../src-client/index.ts';
import { CRAFTER } from './workspace.ts';

const CHECKPOINTS = 6;
const CALL_MS = 100;
const REJOIN_MS = 200;

/** A worker made with `flotilla/client`. Its prompt is a file, which it marks after each checkpoint. */
export class Crafter implements AsyncDisposable {
  readonly #leave = new AbortController();
  readonly #membership: Promise<void>;

  constructor(address: string) {
    this.#membership = this.#stayIn(`ws://${address}/cp`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#leave.abort();
    await this.#membership;
  }

  /** The library reconnects by itself, but gives up when a broken cp.toml takes its key away. */
  async #stayIn(url: string): Promise<void> {
    const { signal } = this.#leave;
    const { key, name } = CRAFTER;
    const options = { url, key, name, signal, capacity: 4, onRetry: (): void => undefined };
    while (!signal.aborted) {
      await joinAsWorker(craft, { ...options, extensions: ['checkpoint'] })
        .then(({ closed }) => closed)
        .catch(() => sleep(REJOIN_MS));
    }
  }
}

async function craft(task: Task): Promise<string> {
  for (let done = 0; done < CHECKPOINTS; done++) {
    await task.checkpoint('Leave a mark');
    await sleep(CALL_MS);
    appendFileSync(task.prompt, '\n');
  }
  return 'Marked';
}
