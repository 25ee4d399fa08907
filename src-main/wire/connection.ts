import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Log } from '../base/log.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { logicalId, type Identity } from '../plane/identity.ts';
import type { LeaveReason } from '../plane/member.ts';
import { DialInAgent, type AgentParts } from './dial-in-agent.ts';
import {
  CODES,
  parseEnvelope,
  REFUSAL_CODES,
  requestId,
  WireError,
  type Envelope,
} from './envelope.ts';
import { errorFrame, resultFrame } from './frames.ts';
import type { Observers } from './observers.ts';
import { Outbox } from './outbox.ts';
import { register } from './registration.ts';
import type { LiveSettings } from './settings.ts';

const POLICY_VIOLATION = 1008;
const SERVICE_RESTART = 1012;
const OVERFLOW = 'outbound queue overflow';
/** To destroy a socket straight after its Close frame could reset it before the peer has read. */
const LINGER_MS = 1000;

export interface ConnectionParts extends AgentParts {
  readonly log: Log;
  readonly settings: LiveSettings;
  readonly observers: Observers;
}

/** One socket on `/cp`, from its upgrade to its end. It has no timers; the server sweeps it. */
export class Connection {
  readonly identity: Identity;
  readonly closed: Promise<void>;
  readonly #parts: ConnectionParts;
  readonly #webSocket: WebSocket;
  readonly #socket: Duplex;
  readonly #outbox: Outbox;
  readonly #openedAt: number;
  #agent?: DialInAgent;
  #ended = false;
  #finishedAt?: number;
  #lastLoggedCode?: number;

  constructor(parts: ConnectionParts, identity: Identity, webSocket: WebSocket, socket: Duplex) {
    this.identity = identity;
    this.#parts = parts;
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#outbox = new Outbox(webSocket, socket, parts.settings);
    this.#openedAt = parts.clock.monotonic();
    this.closed = new Promise((resolve) =>
      webSocket.once('close', () => {
        resolve();
      }),
    );

    webSocket.on('message', (data, isBinary) => {
      if (this.#ended) return;
      if (!isBinary) this.#receive((data as Buffer).toString());
      else if (!this.#agent) this.close('the first frame must be text');
    });
    // By now ws has sent the Close frame that fits the fault, such as 1009 for a frame too large.
    webSocket.on('error', (error) => {
      this.#end(error.message);
    });
    webSocket.on('close', () => {
      this.#end('connection lost');
    });
    socket.once('finish', () => {
      this.#finishedAt = parts.clock.monotonic();
      this.#end('closed by the peer');
    });
  }

  /** Whether it counts towards `max_connections_per_identity`. */
  get holdsSlot(): boolean {
    return this.#finishedAt === undefined;
  }

  sweep(now: number): void {
    const { registerTimeoutSecs, leaseExpirySecs, writeTimeoutSecs } = this.#parts.settings.current;
    if (this.#finishedAt !== undefined) {
      if (now - this.#finishedAt > LINGER_MS) this.terminate('closed');
    } else if (this.#outbox.stalledFor(now) > writeTimeoutSecs * 1000) {
      this.terminate(`write_timeout_secs = ${writeTimeoutSecs} passed`);
    } else if (!this.#agent) {
      if (now - this.#openedAt > registerTimeoutSecs * 1000) this.close('registration timeout');
    } else if (now - this.#agent.renewedAt > leaseExpirySecs * 1000) {
      this.close('lease expired', 'lease_expired');
    }
  }

  /** Discards what is queued. */
  close(reason: string, leaveReason?: LeaveReason): void {
    this.#sendClose(POLICY_VIOLATION, reason, leaveReason);
  }

  /** Delivers what is queued first. */
  shutDown(): void {
    this.#outbox.flush();
    this.#sendClose(SERVICE_RESTART, 'control plane shutting down');
  }

  terminate(why: string): void {
    this.#webSocket.terminate();
    this.#end(why);
  }

  #sendClose(code: number, reason: string, leaveReason?: LeaveReason): void {
    if (this.#ended) return;
    this.#webSocket.close(code, reason);
    this.#socket.end();
    this.#end(reason, leaveReason);
  }

  #end(why: string, leaveReason: LeaveReason = 'disconnect'): void {
    if (this.#ended) return;
    this.#ended = true;
    const { log, observers, router } = this.#parts;
    log.info({ agent: logicalId(this.identity), why }, 'dial-in connection ended');
    this.#outbox.discard();
    observers.remove(this.identity.namespace, this.#outbox);
    if (this.#agent) router.leave(this.#agent.agent, leaveReason);
  }

  #receive(text: string): void {
    let envelope: Envelope | undefined;
    try {
      envelope = parseEnvelope(text);
      if (this.#agent) this.#dispatch(this.#agent, envelope);
      else this.#register(envelope);
    } catch (error) {
      this.#refuse(envelope?.id ?? 0, error);
      if (!this.#agent) this.close('registration refused');
    }
  }

  #dispatch(agent: DialInAgent, envelope: Envelope): void {
    const { id, method, params, error } = envelope;
    if (typeof method === 'string') {
      const replyTo = requestId(envelope);
      const result = agent.call(method, params);
      if (result instanceof Promise) void this.#replyLater(replyTo, result);
      else this.#reply(resultFrame(replyTo, result));
    } else if (error && typeof id === 'number') {
      agent.rejected(id, error.message);
    }
  }

  /** A checkpoint is answered when the gate lets it through. Other requests go on meanwhile. */
  async #replyLater(id: number, result: Promise<object>): Promise<void> {
    const frame = resultFrame(id, await result);
    if (!this.#ended) this.#reply(frame);
  }

  #register(envelope: Envelope): void {
    const { settings, observers } = this.#parts;
    const { namespace, type } = this.identity;
    const id = requestId(envelope);
    const watching = observers.count(namespace);
    const registration = register(envelope, this.identity, settings.current, watching);
    // In this order, an observer gets its ack and then the news of its own arrival.
    this.#reply(resultFrame(id, registration.ack));
    if (type === 'observer') observers.add(namespace, this.#outbox);
    this.#agent = new DialInAgent(this.#parts, registration, this.#outbox, () => {
      // Closing ends work, and the router must not be entered from inside its own callback.
      queueMicrotask(() => {
        this.close(OVERFLOW);
      });
    });
  }

  #refuse(id: number, error: unknown): void {
    const code = codeOf(error);
    const agent = logicalId(this.identity);
    if (code === CODES.internal) {
      this.#parts.log.error({ agent, err: error }, 'dial-in request failed');
    } else if (code !== this.#lastLoggedCode) {
      // A client that retries in a loop is logged once.
      this.#parts.log.info({ agent, code, why: messageOf(error) }, 'dial-in request refused');
    }
    this.#lastLoggedCode = code;
    const message = code === CODES.internal ? 'internal error' : messageOf(error);
    this.#reply(errorFrame(id, code, message));
  }

  #reply(frame: string): void {
    if (!this.#outbox.reply(frame)) this.close(OVERFLOW);
  }
}

function codeOf(error: unknown): number {
  if (error instanceof WireError) return error.code;
  return error instanceof Refusal ? REFUSAL_CODES[error.kind] : CODES.internal;
}
