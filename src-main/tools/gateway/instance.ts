import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';
import type { Invocation } from '../tool.ts';
import type { ServerConnection, ServerConnectionParts } from './connection.ts';
import type { Health } from './health.ts';
import { doubtAbout, toolOffersOf, type ToolOffer, type ToolOffers } from './offers.ts';
import type { ServerEntry } from './schema.ts';
import { whereaboutsOf, type WhereaboutsParts } from './whereabouts.ts';

const BACKOFF_SECS = [0.5, 1, 2, 5, 10];
const LONGEST_BACKOFF_SECS = 30;

export interface InstanceParts extends ServerConnectionParts, WhereaboutsParts {
  readonly toolsChanged: () => void;
}

type State =
  | { readonly is: 'stopped' }
  | {
      readonly is: 'starting';
      readonly ready: Promise<ServerConnection>;
      readonly stop: AbortController;
    }
  | { readonly is: 'up'; readonly connection: ServerConnection }
  | { readonly is: 'down'; readonly cause: string; readonly retry: Disposable };

/** One server on one definition: started by use, restarted while it is wanted, stopped when idle. */
export class Instance implements AsyncDisposable {
  /** The last that it listed. They outlive its process, so that listing wakes no idle server. */
  offers?: ToolOffers;
  /** When it was first asked for its tools. */
  readonly since: number;
  readonly #parts: InstanceParts;
  readonly #entry: ServerEntry;
  readonly #health: Health;
  /** Connections that take no new calls, and close once no call is in flight. */
  readonly #spent = new Set<ServerConnection>();
  readonly #closings = new Set<Promise<unknown>>();
  #state: State = { is: 'stopped' };
  #failures = 0;
  #uses = 0;
  #disposed = false;
  #idle?: Disposable;
  #drained?: () => void;

  constructor(parts: InstanceParts, entry: ServerEntry, health: Health) {
    this.#parts = parts;
    this.#entry = entry;
    this.#health = health;
    this.since = parts.clock.monotonic();
  }

  /** Starts it only if its tools are not known. */
  async learnOffers(): Promise<ToolOffers> {
    if (this.offers) return this.offers;
    using _use = this.#use();
    return this.#adopt(await this.#connection());
  }

  /** Wakes no idle server. */
  refreshOffers(): void {
    if (this.#state.is === 'up') this.#state.connection.refresh();
  }

  async offer(name: string): Promise<ToolOffer> {
    const offer = (await this.learnOffers()).get(name);
    if (offer) return offer;
    throw new Refusal('not-found', `There is no tool "${excerpt(name)}".`);
  }

  async call(name: string, input: unknown, invocation: Invocation): Promise<CallToolResult> {
    using _use = this.#use();
    return await this.#send(name, input, invocation).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.kind === 'conflict')) throw error;
      return this.#send(name, input, invocation);
    });
  }

  /** A server that has the old value of a secret, or failed for want of one, gets a new start. */
  async followSecrets(): Promise<void> {
    const whereabouts = await whereaboutsOf(this.#entry, this.#parts).catch(() => undefined);
    const state = this.#state;
    if (state.is === 'down') this.#retry();
    if (state.is === 'up' && !isDeepStrictEqual(whereabouts, state.connection.whereabouts))
      this.#stop();
  }

  /** Lets the calls in flight finish first. */
  async retire(): Promise<void> {
    if (this.#uses > 0) await new Promise<void>((resolve) => (this.#drained = resolve));
    await this[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#idle?.[Symbol.dispose]();
    this.#disposed = true;
    this.#stop();
    this.#closeSpent();
    await Promise.all(this.#closings);
  }

  async #send(name: string, input: unknown, invocation: Invocation): Promise<CallToolResult> {
    const connection = await this.#connection();
    const { original } = await this.offer(name);
    try {
      const result = await connection.call(original, input, invocation);
      this.#failures = 0;
      return result;
    } catch (error) {
      if (error instanceof Refusal && this.#isOn(connection)) {
        if (error.kind === 'conflict') this.#stop();
        if (error.kind === 'unreachable') this.#fail(error.message);
      }
      throw error;
    }
  }

  #use(): Disposable {
    this.#uses++;
    this.#idle?.[Symbol.dispose]();
    return {
      [Symbol.dispose]: (): void => {
        if (--this.#uses > 0) return;
        this.#closeSpent();
        if (this.#drained || this.#disposed) this.#drained?.();
        else this.#idle = this.#parts.clock.after(this.#entry.idleSecs * 1000, () => this.#stop());
      },
    };
  }

  async #connection(): Promise<ServerConnection> {
    const state = this.#state;
    if (this.#disposed) throw new Refusal('unavailable', 'It was stopped.');
    if (state.is === 'up') return state.connection;
    if (state.is === 'down') throw new Refusal('unreachable', state.cause);
    return state.is === 'starting' ? state.ready : this.#start();
  }

  #start(): Promise<ServerConnection> {
    const stop = new AbortController();
    const ready = this.#open(stop.signal).catch((error: unknown) => {
      const cause = this.#parts.mask.text(messageOf(error));
      if (!stop.signal.aborted) this.#fail(cause);
      throw new Refusal('unreachable', cause);
    });
    this.#state = { is: 'starting', ready, stop };
    this.#awaitOnDisposal(ready);
    return ready;
  }

  async #open(signal: AbortSignal): Promise<ServerConnection> {
    // The client library is large, and a fleet may have no server.
    const { ServerConnection } = await import('./connection.ts');
    const whereabouts = await whereaboutsOf(this.#entry, this.#parts);
    const connection: ServerConnection = new ServerConnection(
      this.#parts,
      this.#entry,
      whereabouts,
      {
        toolsChanged: () => {
          if (this.#isOn(connection)) this.#adopt(connection);
        },
        lost: (cause) => {
          if (this.#isOn(connection)) this.#fail(cause);
        },
      },
    );
    await connection.open(signal);
    this.#state = { is: 'up', connection };
    this.#health.reached(connection.latencyMs);
    this.#adopt(connection);
    return connection;
  }

  #adopt({ tools }: ServerConnection): ToolOffers {
    const earlier = this.offers;
    this.offers = toolOffersOf(this.#entry, tools, this.#parts.mask);
    this.#health.doubt(doubtAbout(this.#entry, tools));
    if (!isDeepStrictEqual(this.offers, earlier)) this.#parts.toolsChanged();
    return this.offers;
  }

  #isOn(connection: ServerConnection): boolean {
    return this.#state.is === 'up' && this.#state.connection === connection;
  }

  #fail(cause: string): void {
    this.#stop();
    const secs = BACKOFF_SECS[this.#failures++] ?? LONGEST_BACKOFF_SECS;
    const retry = this.#parts.clock.after(secs * 1000, () => this.#retry());
    this.#state = { is: 'down', cause, retry };
    this.#health.lost(cause);
  }

  #retry(): void {
    this.#stop();
    void this.#start();
  }

  #stop(): void {
    const state = this.#state;
    this.#state = { is: 'stopped' };
    if (state.is === 'starting') state.stop.abort();
    if (state.is === 'down') state.retry[Symbol.dispose]();
    if (state.is === 'up') this.#spent.add(state.connection);
    if (this.#uses === 0) this.#closeSpent();
  }

  #closeSpent(): void {
    for (const connection of this.#spent) this.#awaitOnDisposal(connection[Symbol.asyncDispose]());
    this.#spent.clear();
  }

  #awaitOnDisposal(work: Promise<unknown>): void {
    const over: Promise<boolean> = Promise.allSettled([work]).then(() =>
      this.#closings.delete(over),
    );
    this.#closings.add(over);
  }
}
