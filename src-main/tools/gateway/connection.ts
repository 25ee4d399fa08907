import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type CallToolResult,
  type Tool as Listing,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import type { Clock } from '../../base/clock.ts';
import { isRecord } from '../../base/json.ts';
import type { Mask } from '../../base/mask.ts';
import { requireShallow } from '../../base/nesting.ts';
import type { Spawner } from '../../base/process/spawner.ts';
import { messageOf, Refusal, rootCause } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';
import { within } from '../../base/within.ts';
import type { Invocation } from '../tool.ts';
import { HttpTransport } from './http.ts';
import type { ServerEntry } from './schema.ts';
import { StdioTransport } from './stdio.ts';
import type { Whereabouts } from './whereabouts.ts';

const CLIENT_INFO = { name: 'flotilla', version: '1' };
const LIST_DEBOUNCE_MS = 50;
const MAX_TOOLS = 5000;
const GOODBYE_MS = 1000;
/** What servers answer to a session that they have forgotten. */
const FORGOTTEN = new Set([400, 404]);

export interface ServerConnectionParts {
  readonly clock: Clock;
  readonly mask: Mask;
  readonly spawner: Spawner;
}

export interface ConnectionOwner {
  toolsChanged(): void;
  lost(cause: string): void;
}

/**
 * One client and its server. What it throws is a masked `Refusal`: `unreachable` if the connection
 * is of no more use, and `conflict` if the server has forgotten it and so has done nothing.
 */
export class ServerConnection implements AsyncDisposable {
  readonly whereabouts: Whereabouts;
  tools: readonly Listing[] = [];
  /** How long the last request for its tools took. */
  latencyMs = 0;
  readonly #parts: ServerConnectionParts;
  readonly #entry: ServerEntry;
  readonly #owner?: ConnectionOwner;
  /** When its tools must be read again, which is never if the server announces changes. */
  #staleAt = Infinity;
  #client = new Client(CLIENT_INFO);
  #transport?: StdioTransport | HttpTransport;

  constructor(
    parts: ServerConnectionParts,
    entry: ServerEntry,
    whereabouts: Whereabouts,
    owner?: ConnectionOwner,
  ) {
    this.#parts = parts;
    this.#entry = entry;
    this.whereabouts = whereabouts;
    this.#owner = owner;
  }

  get facts(): Record<string, string | undefined> {
    const { name, version } = this.#client.getServerVersion() ?? {};
    const protocol = this.#client.getNegotiatedProtocolVersion();
    return this.#parts.mask.data({ Name: name, Version: version, Protocol: protocol });
  }

  /** Leaves nothing running if it fails. */
  async open(signal: AbortSignal): Promise<void> {
    const { startTimeoutSecs } = this.#entry;
    const stop = Promise.withResolvers<never>();
    const late = `It was not ready within startTimeoutSecs (${startTimeoutSecs}).`;
    using _timer = this.#parts.clock.after(startTimeoutSecs * 1000, () => {
      stop.reject(new Refusal('unreachable', late));
    });
    const calledOff = (): void => stop.reject(new Refusal('unavailable', 'It was stopped.'));
    signal.addEventListener('abort', calledOff);
    const given = new AbortController();
    try {
      signal.throwIfAborted();
      await Promise.race([this.#handshake(given.signal), stop.promise]);
    } catch (error) {
      given.abort();
      const refusal = this.#explain(error);
      await this[Symbol.asyncDispose]();
      throw refusal;
    } finally {
      signal.removeEventListener('abort', calledOff);
    }
    this.#client.onclose = (): void => this.#owner?.lost(this.#exit ?? 'The connection closed.');
  }

  /** Reads its tools again, in the background, if the time that the server gave for them is up. */
  refresh(): void {
    if (this.#parts.clock.monotonic() < this.#staleAt) return;
    this.#staleAt = Infinity;
    this.#list().catch(() => (this.#staleAt = 0));
  }

  async call(
    tool: Listing,
    input: unknown,
    invocation: Omit<Invocation, 'caller'>,
  ): Promise<CallToolResult> {
    const { mask } = this.#parts;
    try {
      const result = await this.#client.callTool(
        { name: tool.name, arguments: input as Record<string, unknown> },
        {
          signal: invocation.signal,
          onprogress: (progress) => invocation.progress(mask.data(progress)),
          timeout: this.#entry.callTimeoutSecs * 1000,
          resetTimeoutOnProgress: true,
          // Whether a result fits its schema is for the agent's own client to judge.
          toolDefinition: { ...tool, outputSchema: undefined },
        },
      );
      requireShallow(result, 'Its answer');
      return fitForAllVersions(mask.data(result));
    } catch (error) {
      invocation.signal.throwIfAborted();
      throw this.#explain(error);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const transport = this.#transport;
    this.#client.onclose = undefined;
    if (transport instanceof HttpTransport) {
      const goodbye = Promise.allSettled([transport.terminateSession()]);
      await within(this.#parts.clock, GOODBYE_MS, goodbye);
    }
    await Promise.allSettled([this.#client.close(), transport?.close()]);
  }

  get #exit(): string | undefined {
    return this.#transport instanceof StdioTransport ? this.#transport.cause : undefined;
  }

  /** Some programs exit if asked for the newest version first, so they are asked for it second. */
  async #handshake(signal: AbortSignal): Promise<void> {
    try {
      await this.#connect('url' in this.whereabouts ? 'auto' : 'legacy', signal);
    } catch (error) {
      if ('url' in this.whereabouts || !(error instanceof ProtocolError)) throw error;
      await this.#transport?.close();
      await this.#connect('auto', signal);
    }
    await this.#list();
  }

  async #connect(mode: VersionNegotiationMode, signal: AbortSignal): Promise<void> {
    const [parts, whereabouts] = [this.#parts, this.whereabouts];
    // If the new list cannot be read, the last one stands.
    const onChanged = (): void => void this.#list().catch(() => undefined);
    this.#client = new Client(CLIENT_INFO, {
      versionNegotiation: { mode },
      listChanged: { tools: { onChanged, autoRefresh: false, debounceMs: LIST_DEBOUNCE_MS } },
    });
    this.#transport =
      'url' in whereabouts
        ? new HttpTransport(whereabouts)
        : new StdioTransport(await parts.spawner.spawn({ ...whereabouts, signal }), parts);
    const timeout = this.#entry.startTimeoutSecs * 1000;
    await this.#client.connect(this.#transport, { signal, timeout });
  }

  async #list(): Promise<void> {
    const capability = this.#client.getServerCapabilities()?.tools;
    if (!capability) return;
    const began = this.#parts.clock.monotonic();
    const { tools, ttlMs } = await this.#client.listTools(undefined, { cacheMode: 'bypass' });
    if (tools.length > MAX_TOOLS) {
      throw new Refusal('saturated', `It lists more than the limit of ${MAX_TOOLS} tools.`);
    }
    requireShallow(tools, 'Its list of tools');
    this.tools = tools;
    if (typeof ttlMs === 'number' && !capability.listChanged) this.#staleAt = began + ttlMs;
    this.latencyMs = this.#parts.clock.monotonic() - began;
    this.#owner?.toolsChanged();
  }

  #explain(error: unknown): Refusal {
    const { mask } = this.#parts;
    const cause = rootCause(error);
    const said = mask.text(messageOf(cause));
    if (cause instanceof Refusal) return new Refusal(cause.kind, said);
    if (error instanceof ProtocolError) return new Refusal('invalid', said);
    if (this.#exit !== undefined) return new Refusal('unreachable', this.#exit);
    if (error instanceof SdkHttpError) {
      const forgotten = FORGOTTEN.has(error.status) && this.#client.transport?.sessionId;
      const answer = `It answered ${error.status}: ${excerpt(said)}`;
      return new Refusal(forgotten ? 'conflict' : 'unavailable', answer);
    }
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      const bound = `callTimeoutSecs (${this.#entry.callTimeoutSecs})`;
      return new Refusal('unavailable', `It gave no result or progress within ${bound}.`);
    }
    return new Refusal('unavailable', excerpt(said));
  }
}

/** Only the newest version allows structured content that is not an object. */
function fitForAllVersions(result: CallToolResult): CallToolResult {
  const { structuredContent: value } = result;
  return isRecord(value) || value === undefined
    ? result
    : { ...result, structuredContent: { result: value } };
}
