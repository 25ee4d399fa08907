import type { Connection } from './connection.ts';
import type { Delegations, Parent, Reference } from './delegations.ts';
import { CheckpointDenied, errorOf, FleetError } from './errors.ts';
import { FrameTooLarge } from './rpc.ts';
import { methodOf } from './settings.ts';
import type { Task, Work } from './types.ts';

interface Forward extends Parent {
  readonly prompt: string;
  readonly from: string;
  readonly chain: readonly string[];
}

type Verdict = { decision: 'allow' | 'cancelled' } | { decision: 'deny'; note: string };

/** The work that one connection serves. */
export class Tasks {
  readonly #connection: Connection;
  readonly #delegations: Delegations;
  /** By token, which a server never uses twice. */
  readonly #running = new Map<number, AbortController>();

  constructor(connection: Connection, delegations: Delegations) {
    this.#connection = connection;
    this.#delegations = delegations;
  }

  serve(work: Work): void {
    const { rpc } = this.#connection;
    rpc.handle('cp/delegate', (forward: Forward) => void this.#run(forward, work));
    rpc.handle('cp/cancel', ({ admission, reason }: Reference & { reason: string }) => {
      this.#running.get(admission)?.abort(new FleetError(`The task was cancelled: ${reason}`));
    });
    rpc.ended.addEventListener('abort', () => {
      for (const running of this.#running.values()) running.abort(rpc.ended.reason);
    });
  }

  async #run(forward: Forward, work: Work): Promise<void> {
    const { delegation_id, admission } = forward;
    const reference = { delegation_id, admission };
    const running = new AbortController();
    this.#running.set(admission, running);
    const task = this.#taskOf(forward, reference, running.signal);
    const { status, field, text } = await attempt(work, task);
    this.#running.delete(admission);
    if (running.signal.aborted) return;
    await this.#tell('cp/delegate_result', text, (cut) => ({ ...reference, status, [field]: cut }));
  }

  #taskOf(forward: Forward, reference: Reference, signal: AbortSignal): Task {
    const connection = this.#connection;
    const { prompt, from, chain } = forward;
    return {
      id: forward.delegation_id,
      prompt,
      from,
      chain,
      deadline: new Date(forward.deadline),
      signal,
      checkpoint: async (label) => {
        signal.throwIfAborted();
        if (!connection.has('checkpoint')) return;
        const params = { ...reference, label };
        const verdict = await connection.rpc.request<Verdict>(methodOf('checkpoint'), params);
        signal.throwIfAborted();
        if (verdict.decision === 'deny') throw new CheckpointDenied(label, verdict.note);
        if (verdict.decision !== 'allow') throw new FleetError('The task is over.');
      },
      progress: (text) => {
        if (!connection.has('progress') || signal.aborted) return;
        void this.#tell(methodOf('progress'), text, (cut) => ({ ...reference, text: cut }));
      },
      delegate: (target, childPrompt, options = {}) => {
        const either = options.signal ? AbortSignal.any([signal, options.signal]) : signal;
        const tied = { ...options, signal: either };
        return this.#delegations.start(target, childPrompt, tied, forward);
      },
    };
  }

  /** Cuts the text until it fits in a frame. Otherwise only a lost connection fails it. */
  async #tell(method: string, text: string, paramsFor: (text: string) => object): Promise<void> {
    for (let kept = text.length; kept >= 0; kept = Math.floor(kept / 2) || -1) {
      const mark = kept < text.length ? `\n…[cut to fit: ${text.length} characters total]` : '';
      try {
        await this.#connection.rpc.request(method, paramsFor(text.slice(0, kept) + mark));
        return;
      } catch (error) {
        if (!(error instanceof FrameTooLarge)) return;
      }
    }
  }
}

async function attempt(
  work: Work,
  task: Task,
): Promise<{ status: 'completed' | 'failed'; field: 'result' | 'error'; text: string }> {
  try {
    // Plain JavaScript may return anything, and a server would refuse it and wait on.
    const text: unknown = await work(task);
    if (text === undefined) return { status: 'completed', field: 'result', text: '' };
    if (typeof text === 'string') return { status: 'completed', field: 'result', text };
    throw new TypeError(`A task's result must be a string, and is of type ${typeof text}.`);
  } catch (error) {
    return { status: 'failed', field: 'error', text: errorOf(error).message };
  }
}
