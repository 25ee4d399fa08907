import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { exactBearerOf } from '../base/bearer.ts';
import type { Bus } from '../base/bus.ts';
import { refuseUpgrade } from '../http/exchange.ts';
import type { Identity } from '../plane/identity.ts';
import { Connection, type ConnectionParts } from './connection.ts';
import { FailedLogins, MAX_FAILED_LOGINS_PER_MINUTE } from './failed-logins.ts';
import { Observers } from './observers.ts';

const SWEEP_INTERVAL_MS = 250;
const STALLED_AFTER_MS = 5000;
/** ws keeps its limit in a signed 32-bit integer, and takes 0 to mean none. */
const MAX_WS_PAYLOAD = 2 ** 31 - 1;

interface Options extends Omit<ConnectionParts, 'observers' | 'nextFrameId'> {
  readonly bus: Bus;
  readonly authenticate: (key: string) => Identity | undefined;
}

/** `/cp`: lets agents in, and keeps the time for leases and deadlines. */
export class WireServer implements Disposable {
  readonly #parts: Options & ConnectionParts;
  readonly #connections = new Set<Connection>();
  readonly #failedLogins: FailedLogins;
  readonly #owned = new DisposableStack();
  #sweptAt: number;
  #drainDeadline?: number;

  constructor(options: Options) {
    const { bus, clock } = options;
    let frameId = 0;
    const observers = this.#owned.use(new Observers(options));
    this.#parts = { ...options, observers, nextFrameId: () => ++frameId };
    this.#failedLogins = new FailedLogins(options);
    this.#sweptAt = clock.monotonic();
    this.#owned.use(
      clock.every(SWEEP_INTERVAL_MS, () => {
        this.#sweep();
      }),
    );
    this.#owned.use(
      bus.on('identity.revoked', (identity) => {
        for (const connection of this.#connectionsOf(identity)) connection.close('key revoked');
      }),
    );
  }

  /** False while sweeps fail or do not run, since nothing expires then. */
  get healthy(): boolean {
    return this.#parts.clock.monotonic() - this.#sweptAt < STALLED_AFTER_MS;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    let identity: Identity | undefined;
    // Without a listener this is only a holder of options, and the frame limit may have changed.
    const handshake = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      maxPayload: Math.min(Math.max(this.#parts.settings.current.maxFrameBytes, 1), MAX_WS_PAYLOAD),
      handleProtocols: (): false => false,
      // Runs after ws has found the handshake well-formed, which is the order of the contract.
      verifyClient: (_, accept): void => {
        identity = this.#admit(request, socket);
        if (identity) accept(true);
      },
    });
    handshake.handleUpgrade(request, socket, head, (webSocket) => {
      if (identity) this.#adopt(new Connection(this.#parts, identity, webSocket, socket));
    });
  }

  /** Call after `Router.shutDown`. Peers get what is queued, within `shutdown_drain_secs`. */
  async drain(): Promise<void> {
    const { clock, settings } = this.#parts;
    this.#drainDeadline ??= clock.monotonic() + settings.current.shutdownDrainSecs * 1000;
    for (const connection of this.#connections) connection.shutDown();
    for (const connection of this.#connections) await connection.closed;
    this[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#owned.dispose();
    for (const connection of this.#connections) connection.terminate('control plane stopped');
  }

  /** Answers the request itself if it is turned away. */
  #admit(request: IncomingMessage, socket: Duplex): Identity | undefined {
    const key = exactBearerOf(request);
    const identity = key === undefined ? undefined : this.#parts.authenticate(key);
    const limit = this.#parts.settings.current.maxConnectionsPerIdentity;
    if (identity) {
      const open = this.#connectionsOf(identity).filter(({ holdsSlot }) => holdsSlot);
      if (open.length < limit) return identity;
      refuseUpgrade(socket, 503, `max_connections_per_identity = ${limit} is reached`);
    } else if (this.#failedLogins.record(request.socket.remoteAddress ?? '')) {
      refuseUpgrade(socket, 429, `over ${MAX_FAILED_LOGINS_PER_MINUTE} failed logins in a minute`);
    } else {
      refuseUpgrade(socket, 401, '');
    }
    return undefined;
  }

  #adopt(connection: Connection): void {
    this.#connections.add(connection);
    void connection.closed.then(() => this.#connections.delete(connection));
    if (this.#drainDeadline !== undefined) connection.shutDown();
    if (this.#owned.disposed) connection.terminate('control plane stopped');
  }

  #connectionsOf({ namespace, name }: Identity): Connection[] {
    return [...this.#connections].filter(
      ({ identity }) => identity.namespace === namespace && identity.name === name,
    );
  }

  /** A sweep that fails is logged, and the next one runs all the same. */
  #sweep(): void {
    const { clock, router, log } = this.#parts;
    const now = clock.monotonic();
    try {
      if (now >= (this.#drainDeadline ?? Infinity)) this[Symbol.dispose]();
      for (const connection of this.#connections) connection.sweep(now);
      router.expire();
      this.#sweptAt = now;
    } catch (error) {
      if (this.healthy) log.error({ err: error }, 'sweep failed');
    }
  }
}
