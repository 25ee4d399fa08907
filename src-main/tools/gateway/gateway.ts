import type { Bus } from '../../base/bus.ts';
import { nearest } from '../../base/nearest.ts';
import type { EntryStatus, Findings, KindParts, Steward } from '../../registry/kind.ts';
import type { LocalAgent } from '../../sessions/agent.ts';
import type { ToolCaller } from '../tool.ts';
import type { ServerConnectionParts } from './connection.ts';
import { doubtAbout } from './offers.ts';
import { UNIT, type ServerEntry } from './schema.ts';
import { ServerPool, type PoolParts } from './server-pool.ts';
import { whereaboutsOf, type WhereaboutsParts } from './whereabouts.ts';

const NOT_IN_FORCE = {
  disabled: 'is disabled',
  unapproved: 'is a community entry that you have not approved',
  invalid: 'has an error in its file',
};

export type GatewayNeeds = ServerConnectionParts &
  Pick<WhereaboutsParts, 'env'> & { readonly bus: Bus };
type Parts = GatewayNeeds & KindParts<ServerEntry>;

/** Keeps a pool for each entry that is in force. Nothing starts until an agent asks for it. */
export class Gateway implements Steward<ServerEntry> {
  readonly #parts: Parts & PoolParts;
  readonly #pools = new Map<string, ServerPool>();
  readonly #retiring = new Set<ServerPool>();
  readonly #subscriptions = new DisposableStack();

  constructor(parts: Parts) {
    const { bus } = parts;
    this.#parts = {
      ...parts,
      toolsChanged: () => bus.emit('tools.changed', undefined),
      statusChanged: () => bus.emit('registry.status', { unit: UNIT }),
    };
    this.#subscriptions.use(bus.on('registry.changed', () => this.#followFiles()));
    this.#subscriptions.use(bus.on('keys.changed', () => this.#followSecrets()));
    this.#followFiles();
  }

  poolsFor(caller: ToolCaller): ServerPool[] {
    return [...this.#pools.values()].filter((pool) => pool.isGivenTo(caller));
  }

  /** Why an agent that names this server gets none of its tools, if that is so. */
  whyNot(name: string): string | undefined {
    const { registry } = this.#parts;
    const state = registry.row(name)?.state;
    if (state === 'live') return undefined;
    if (state) return `The MCP server "${name}" ${NOT_IN_FORCE[state]}, so its tools are left out.`;
    const meant = nearest(name, [...this.#pools.keys()]);
    const hint = meant === undefined ? 'Add it in the Console.' : `Did you mean "${meant}"?`;
    return `There is no MCP server "${name}", so its tools are left out. ${hint}`;
  }

  warningsFor(agents: readonly Pick<LocalAgent, 'name' | 'mcpServers'>[]): string[] {
    return agents.flatMap((agent) =>
      agent.mcpServers
        // Turning a server off is a choice, not a fault.
        .filter((name) => this.#parts.registry.row(name)?.state !== 'disabled')
        .flatMap((name) => this.whyNot(name) ?? [])
        .map((cause) => `Agent ${agent.name}: ${cause}`),
    );
  }

  async test(entry: ServerEntry, signal: AbortSignal): Promise<Findings> {
    const parts = this.#parts;
    const { ServerConnection } = await import('./connection.ts');
    await using connection = new ServerConnection(parts, entry, await whereaboutsOf(entry, parts));
    await connection.open(signal);
    const facts = Object.entries({
      ...connection.facts,
      Warning: doubtAbout(entry, connection.tools),
    }).flatMap(([label, value]) => (value ? [{ label, value }] : []));
    const items = connection.tools.map(({ name, title, description }) =>
      parts.mask.data({ id: name, title, description }),
    );
    return { facts, groups: [{ title: 'Tools', fields: ['allowedTools', 'excludeTools'], items }] };
  }

  statusOf(name: string): EntryStatus {
    return this.#pools.get(name)?.health.status ?? { reachability: 'unknown' };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscriptions.dispose();
    const pools = [...this.#pools.values(), ...this.#retiring];
    this.#pools.clear();
    await Promise.all(pools.map((pool) => pool[Symbol.asyncDispose]()));
  }

  #followFiles(): void {
    const entries = new Set(this.#parts.registry.entries());
    const outdated = [...this.#pools.values()].filter(({ entry }) => !entries.has(entry));
    for (const pool of outdated) {
      this.#pools.delete(pool.entry.name);
      this.#retiring.add(pool);
      void pool.retire().then(() => this.#retiring.delete(pool));
    }
    const added = [...entries].filter(({ name }) => !this.#pools.has(name));
    for (const entry of added) this.#pools.set(entry.name, new ServerPool(this.#parts, entry));
    if (outdated.length + added.length > 0) this.#parts.toolsChanged();
  }

  #followSecrets(): void {
    for (const pool of this.#pools.values()) pool.followSecrets();
  }
}
