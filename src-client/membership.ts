import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from './connection.ts';
import { Delegations } from './delegations.ts';
import { errorOf, FleetError } from './errors.ts';
import type { Settings } from './settings.ts';
import { Tasks } from './tasks.ts';
import type {
  Agent,
  DelegateOptions,
  Delegation,
  JoinOptions,
  RosterEntry,
  Target,
  Work,
} from './types.ts';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
/** A connection that lasted this long starts the waits afresh. */
const STEADY_AFTER_MS = 60_000;
/** A wrong key, address, identity, version or registration: to try again would change nothing. */
const FINAL_CODES: ReadonlySet<unknown> = new Set([400, 401, 403, 404, -32002, -32009, -32602]);

type Row = Pick<RosterEntry, 'name' | 'type' | 'labels'> & {
  readonly instance_id: string;
  readonly active_sessions: number;
  readonly max_delegated_sessions: number;
};

/** Keeps an agent in the fleet, over one connection after another. */
export class Membership implements Agent {
  /** Resolves at the first registration, and rejects if there will be none. */
  readonly joined: Promise<void>;
  readonly closed: Promise<void>;
  readonly #settings: Settings;
  readonly #work?: Work;
  readonly #leave = new AbortController();
  #current?: { readonly connection: Connection; readonly delegations: Delegations };

  constructor(settings: Settings, { signal, onRetry = warn }: JoinOptions, work?: Work) {
    this.#settings = settings;
    this.#work = work;
    const leaving = AbortSignal.any([this.#leave.signal, ...(signal ? [signal] : [])]);
    const { promise, resolve, reject } = Promise.withResolvers<undefined>();
    const stay = this.#stay(leaving, () => resolve(undefined), onRetry);
    stay.then(() => reject(leaving.reason), reject);
    this.joined = promise;
    // Left unhandled, a later refusal ends the process, which would otherwise exit in silence.
    this.closed = promise.then(
      () => stay,
      () => undefined,
    );
  }

  async delegate(target: Target, prompt: string, options?: DelegateOptions): Promise<Delegation> {
    return this.#connected().delegations.start(target, prompt, options);
  }

  async list(): Promise<RosterEntry[]> {
    const { rpc } = this.#connected().connection;
    const { agents } = await rpc.request<{ agents: Row[] }>('cp/list_agents', {});
    return agents.map((row) => ({
      name: row.name,
      type: row.type,
      instanceId: row.instance_id,
      labels: row.labels,
      active: row.active_sessions,
      capacity: row.max_delegated_sessions,
    }));
  }

  async close(): Promise<void> {
    this.#leave.abort();
    await this.closed.catch(() => undefined);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #connected(): { connection: Connection; delegations: Delegations } {
    if (this.#current) return this.#current;
    throw new FleetError(`There is no connection to ${this.#settings.url.host}.`);
  }

  async #stay(leaving: AbortSignal, onJoined: () => void, onRetry: typeof warn): Promise<void> {
    const left = (): boolean => leaving.aborted;
    for (let failures = 0; !left(); failures++) {
      const since = performance.now();
      const cause = await this.#connect(leaving, onJoined);
      if (left()) return;
      if (cause instanceof FleetError && FINAL_CODES.has(cause.code)) throw cause;
      if (performance.now() - since > STEADY_AFTER_MS) failures = 0;
      const longest = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
      // Spread out, so that a restarted server does not meet all its agents at once.
      const waitMs = Math.round((longest * (1 + Math.random())) / 2);
      onRetry(cause, waitMs);
      await sleep(waitMs, undefined, { signal: leaving }).catch(() => undefined);
    }
  }

  /** Lives through one connection, and gives the cause of its end. */
  async #connect(leaving: AbortSignal, onJoined: () => void): Promise<Error> {
    const connection = new Connection(this.#settings);
    const { rpc } = connection;
    const delegations = new Delegations(connection);
    if (this.#work) new Tasks(connection, delegations).serve(this.#work);
    const close = (): void => rpc.close();
    leaving.addEventListener('abort', close);
    try {
      await connection.register();
      this.#current = { connection, delegations };
      onJoined();
    } catch (error) {
      rpc.fail(errorOf(error));
    }
    await rpc.closed;
    this.#current = undefined;
    leaving.removeEventListener('abort', close);
    return errorOf(rpc.ended.reason);
  }
}

function warn(cause: Error, waitMs: number): void {
  console.error(`${cause.message} Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
}
