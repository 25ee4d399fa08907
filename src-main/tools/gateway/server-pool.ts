import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { LOCAL_NAMESPACE, logicalId } from '../../plane/identity.ts';
import type { Invocation, ToolCaller } from '../tool.ts';
import { Health } from './health.ts';
import { Instance, type InstanceParts } from './instance.ts';
import type { ServerEntry } from './schema.ts';

export interface PoolParts extends InstanceParts {
  readonly statusChanged: () => void;
}

/** One definition of a server, and its instances: one for all, or one for each session. */
export class ServerPool implements AsyncDisposable {
  readonly entry: ServerEntry;
  readonly health: Health;
  readonly #parts: PoolParts;
  readonly #instances = new Map<object, Instance>();

  constructor(parts: PoolParts, entry: ServerEntry) {
    this.#parts = parts;
    this.entry = entry;
    this.health = new Health(parts.clock, parts.statusChanged);
  }

  /** An outside agent passes no gate, so only the server's own entry can give it the server. */
  isGivenTo({ session, outsider }: ToolCaller): boolean {
    if (session) return session.agent.mcpServers.includes(this.entry.name);
    const id = outsider && logicalId(outsider);
    return this.entry.outsideAgents.some(
      (name) => name === id || logicalId({ namespace: LOCAL_NAMESPACE, name }) === id,
    );
  }

  instanceFor({ delegator, session }: ToolCaller): Instance {
    const owner = this.entry.perSession ? delegator : this;
    const known = this.#instances.get(owner);
    if (known) return known;
    const instance = new Instance(this.#parts, this.entry, this.health);
    this.#instances.set(owner, instance);
    if (this.entry.perSession) {
      void session?.ended.then(async () => {
        await instance[Symbol.asyncDispose]();
        this.#instances.delete(owner);
      });
    }
    return instance;
  }

  async call(name: string, input: unknown, invocation: Invocation): Promise<CallToolResult> {
    const { clock } = this.#parts;
    const { caller, signal } = invocation;
    const began = clock.monotonic();
    const record = (status: string, error?: string): void => {
      const durationMs = clock.monotonic() - began;
      this.health.ran({ status, title: name, session: caller.session?.id, durationMs }, error);
    };
    try {
      const result = await this.instanceFor(caller).call(name, input, invocation);
      record(result.isError ? 'failed' : 'completed');
      return result;
    } catch (error) {
      if (signal.aborted) record('cancelled');
      else record('failed', messageOf(error));
      throw this.blame(error);
    }
  }

  /** Says which server a failure came from. */
  blame(error: unknown): unknown {
    if (!(error instanceof Refusal) || error.kind === 'not-found') return error;
    return new Refusal(error.kind, `The MCP server "${this.entry.name}" failed. ${error.message}`);
  }

  followSecrets(): void {
    if (!this.entry.grants.includes('secrets')) return;
    for (const instance of this.#instances.values()) void instance.followSecrets();
  }

  /** Lets the calls in flight finish first. */
  async retire(): Promise<void> {
    await Promise.all(this.#instances.values().map((instance) => instance.retire()));
    this.health[Symbol.dispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#instances.values().map((instance) => instance[Symbol.asyncDispose]()));
    this.health[Symbol.dispose]();
  }
}
