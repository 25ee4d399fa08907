import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import { truncate } from '../base/truncate.ts';
import type { Call, Verdict } from '../gate/call.ts';
import type { Report } from '../plane/delegation.ts';
import type { Guest } from '../sessions/guest.ts';
import { STATUS_AFTER, type CallStatus } from '../sessions/transcript.ts';
import { reference } from './params.ts';

/** Each is asked for at registration by the name of its method, which is unknown otherwise. */
export const CHECKPOINT = 'flotilla/checkpoint';
export const PROGRESS = 'flotilla/progress';
export const EXTENSIONS: readonly string[] = [CHECKPOINT, PROGRESS];

export const GATE_NOTE = 'It runs outside Flotilla, and can be held only at its own checkpoints.';

const MAX_LABEL_BYTES = 1024;
const MAX_PROGRESS_BYTES = 16 * 1024;
const MAX_WAITING_CHECKPOINTS = 64;

const cutTo = (bytes: number): z.ZodString => z.string().overwrite((text) => truncate(text, bytes));
export const checkpointParams = reference.extend({ label: cutTo(MAX_LABEL_BYTES) });
export const progressParams = reference.extend({ text: cutTo(MAX_PROGRESS_BYTES) });

/**
 * One task of a worker that has an extension, as its session sees it. The stretch from a
 * checkpoint to the next is one call, so the worker is at rest only while it waits at one.
 */
export class WatchedTask {
  readonly #guest: Guest;
  #passed: Call[] = [];
  #waiting = 0;
  #count = 0;

  constructor(guest: Guest) {
    this.#guest = guest;
  }

  checkpoint(label: string): Promise<Verdict> {
    if (this.#waiting >= MAX_WAITING_CHECKPOINTS) {
      const bound = `${MAX_WAITING_CHECKPOINTS} checkpoints of this task are waiting already`;
      throw new Refusal('saturated', bound);
    }
    this.#finishPassed('completed');
    const id = String(++this.#count);
    return this.#ask({ id, kind: 'other', title: label, paths: [], diffs: [], hearsNote: true });
  }

  say(text: string): void {
    this.#guest.report({ type: 'text', role: 'message', text: `${text}\n\n` });
  }

  finish({ status, result }: Report): void {
    this.#finishPassed(status === 'completed' ? status : 'failed');
    this.#guest.finish(result);
  }

  async #ask(call: Call): Promise<Verdict> {
    this.#show(call, 'pending');
    this.#waiting++;
    const verdict = await this.#guest.ask(call);
    this.#waiting--;
    if (verdict.decision === 'allow') this.#passed.push(call);
    this.#show(call, STATUS_AFTER[verdict.decision]);
    return verdict;
  }

  #finishPassed(status: CallStatus): void {
    for (const call of this.#passed) this.#show(call, status);
    this.#passed = [];
  }

  #show(call: Call, status: CallStatus): void {
    this.#guest.report({ type: 'call', call, status });
  }
}
