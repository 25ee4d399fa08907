import type { NatsConnection } from '@nats-io/transport-node';
import { sleep, type Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import { messageOf } from '../../base/refusal.ts';
import type { EntryStatus } from '../../registry/kind.ts';
import { machineName, type LinkEntry } from './schema.ts';

const FIRST_RETRY_MS = 100;
/** The wait between tries doubles up to this share of the lease. */
const LONGEST_RETRY_IN_LEASES = 1 / 8;
/** How long last words may take to reach the server. */
const FAREWELL_MS = 1000;

export interface UplinkParts {
  readonly clock: Clock;
  readonly mask: Mask;
  readonly env: NodeJS.ProcessEnv;
  readonly expand: (text: string, env: NodeJS.ProcessEnv) => string;
}

export interface UplinkOwner {
  /** By subject, whose last token is the sender's name. */
  readonly listeners: Readonly<Record<string, (from: string, data: Buffer) => void>>;
  connected(): void;
  statusChanged(): void;
}

export async function connectTo(entry: LinkEntry, parts: UplinkParts): Promise<NatsConnection> {
  const { dial } = await import('./dial.ts');
  const expand = (text: string): string => parts.expand(text, parts.env);
  return dial(entry, expand, (reference) => {
    const value = expand(reference).trim();
    // The mask knows the keychain's values, but not one that came from a variable.
    parts.mask.add(value);
    return value;
  });
}

export function listen(
  connection: NatsConnection,
  subject: string,
  listener: UplinkOwner['listeners'][string],
  refused: (error: Error) => void,
): void {
  connection.subscribe(subject, {
    callback: (error, message) => {
      if (error) return refused(error);
      const { buffer, byteOffset, byteLength } = message.data;
      const from = machineName.safeParse(message.subject.split('.').at(-1)).data;
      if (from !== undefined) listener(from, Buffer.from(buffer, byteOffset, byteLength));
    },
  });
}

/** The server refuses a publish only later, and not to its sender's call. Ends with the connection. */
export async function watchErrors(
  connection: NatsConnection,
  refused: (error: Error) => void,
): Promise<void> {
  for await (const news of connection.status()) if (news.type === 'error') refused(news.error);
}

/** Keeps a connection to the server for as long as it can. What is sent without one is lost. */
export class Uplink implements AsyncDisposable {
  status: EntryStatus = { reachability: 'unknown' };
  readonly #parts: UplinkParts;
  readonly #entry: LinkEntry;
  readonly #owner: UplinkOwner;
  readonly #closed = new AbortController();
  #connection?: NatsConnection;

  constructor(parts: UplinkParts, entry: LinkEntry, owner: UplinkOwner) {
    this.#parts = parts;
    this.#entry = entry;
    this.#owner = owner;
    void this.#keepUp();
  }

  /** The most bytes in one message. Zero while there is no connection. */
  get maxPayload(): number {
    return this.#connection?.isClosed() ? 0 : (this.#connection?.info?.max_payload ?? 0);
  }

  publish(subject: string, data: Buffer): void {
    if (data.length <= this.maxPayload) this.#connection?.publish(subject, data);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed.abort();
    const connection = this.#connection;
    if (!connection) return;
    const flushed = new AbortController();
    const stopWaiting = (): void => flushed.abort();
    connection.flush().then(stopWaiting, stopWaiting);
    await sleep(this.#parts.clock, FAREWELL_MS, flushed.signal);
    await connection.close();
  }

  async #keepUp(): Promise<void> {
    const { clock, mask } = this.#parts;
    const { signal } = this.#closed;
    const longest = this.#entry.leaseSecs * 1000 * LONGEST_RETRY_IN_LEASES;
    for (let wait = FIRST_RETRY_MS; !signal.aborted; wait = Math.min(wait * 2, longest)) {
      const cause = await this.#use().catch(messageOf);
      if (this.#connection) wait = FIRST_RETRY_MS;
      this.#connection = undefined;
      this.#show({ reachability: 'unreachable', lastError: mask.text(cause) });
      // Spread out, or all the machines would come back to a restarted server in the same instant.
      await sleep(clock, wait * (1 - Math.random() / 2), signal);
    }
  }

  /** Resolves, with the cause, when the connection has ended. */
  async #use(): Promise<string> {
    const { clock } = this.#parts;
    const began = clock.monotonic();
    const connection = await connectTo(this.#entry, this.#parts);
    if (this.#closed.signal.aborted) {
      await connection.close();
    } else {
      this.#connection = connection;
      this.#show({ reachability: 'reachable', latencyMs: Math.round(clock.monotonic() - began) });
      using timers = new DisposableStack();
      let redial: Disposable | undefined;
      const refused = ({ message }: Error): void => {
        this.#show({ ...this.status, lastError: `The NATS server says: ${message}` });
        // A refused subscription is gone for good, and nothing tells when its permission is mended.
        const leaseMs = this.#entry.leaseSecs * 1000;
        redial ??= timers.use(clock.after(leaseMs, () => void connection.close()));
      };
      for (const [subject, listener] of Object.entries(this.#owner.listeners)) {
        listen(connection, subject, listener, refused);
      }
      this.#owner.connected();
      await watchErrors(connection, refused);
    }
    const error = await connection.closed();
    return `The connection to the NATS server was lost. ${error?.message ?? ''}`.trim();
  }

  #show(status: EntryStatus): void {
    const { reachability, lastError } = this.status;
    if (status.reachability === reachability && status.lastError === lastError) return;
    this.status = status;
    this.#owner.statusChanged();
  }
}
