import { randomUUID } from 'node:crypto';
import type { Connection } from './connection.ts';
import { errorOf } from './errors.ts';
import { methodOf } from './settings.ts';
import type { DelegateOptions, Delegation, Outcome, Target } from './types.ts';

const DEFAULT_TIMEOUT_SECS = 300;

/** An id may be used again, so only with its token does it name one piece of work. */
export interface Reference {
  readonly delegation_id: string;
  readonly admission: number;
}

export interface Parent extends Reference {
  readonly deadline: string;
}

interface Waiter {
  readonly end: (outcome: Outcome) => void;
  readonly onProgress?: (text: string) => void;
}

/** The work that one connection has handed out. Its ids are never used twice. */
export class Delegations {
  readonly #connection: Connection;
  readonly #waiters = new Map<string, Waiter>();

  constructor(connection: Connection) {
    this.#connection = connection;
    const { rpc } = connection;
    rpc.handle(
      'cp/delegate_result',
      ({ delegation_id, admission, ...outcome }: Reference & Outcome) => {
        this.#waiters.get(delegation_id)?.end(outcome);
      },
    );
    rpc.handle(methodOf('progress'), ({ delegation_id, text }: Reference & { text: string }) => {
      this.#waiters.get(delegation_id)?.onProgress?.(text);
    });
    rpc.ended.addEventListener('abort', () => {
      const error = errorOf(rpc.ended.reason).message;
      for (const { end } of this.#waiters.values()) end({ status: 'cancelled', error });
    });
  }

  async start(
    target: Target,
    prompt: string,
    { timeoutSecs, signal, onProgress }: DelegateOptions = {},
    parent?: Parent,
  ): Promise<Delegation> {
    signal?.throwIfAborted();
    const { rpc } = this.#connection;
    const id = randomUUID();
    const { promise: outcome, resolve: end } = Promise.withResolvers<Outcome>();
    const hearsProgress = onProgress && this.#connection.has('progress');
    this.#waiters.set(id, { end, onProgress: hearsProgress ? onProgress : undefined });
    try {
      const ack = await rpc.request<Reference & { assigned_to: string }>('cp/delegate', {
        delegation_id: id,
        target,
        prompt,
        deadline: deadlineOf(timeoutSecs, parent),
        parent_delegation_id: parent?.delegation_id,
        parent_admission: parent?.admission,
      });
      const cancel = (reason = 'cancelled by its initiator'): Promise<Outcome> => {
        // No outcome follows a cancel that counts. One that is refused came too late.
        rpc.request('cp/cancel', { delegation_id: id, admission: ack.admission, reason }).then(
          () => end({ status: 'cancelled', error: reason }),
          () => undefined,
        );
        return outcome;
      };
      const onAbort = (): void => void cancel(errorOf(signal?.reason).message);
      if (signal?.aborted) onAbort();
      signal?.addEventListener('abort', onAbort);
      void outcome.then(() => {
        this.#waiters.delete(id);
        signal?.removeEventListener('abort', onAbort);
      });
      return { id, assignedTo: ack.assigned_to, outcome, cancel };
    } catch (error) {
      this.#waiters.delete(id);
      throw error;
    }
  }
}

/** A server refuses a child that would outlast its parent, and does not shorten it. */
function deadlineOf(timeoutSecs: number | undefined, parent?: Parent): string {
  const secs = timeoutSecs ?? (parent ? Infinity : DEFAULT_TIMEOUT_SECS);
  const latest = parent ? Date.parse(parent.deadline) : Infinity;
  return new Date(Math.min(Date.now() + secs * 1000, latest)).toISOString();
}
