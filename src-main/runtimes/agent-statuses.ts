import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import { differs } from '../base/raises.ts';
import { messageOf } from '../base/refusal.ts';
import type { EntryStatus } from '../registry/kind.ts';
import type { Registry } from '../registry/registry.ts';
import type { SessionView } from '../sessions/view.ts';
import type { AgentEntry } from './agent-schema.ts';

interface Parts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly registry: Registry<AgentEntry>;
}

/** How each agent's last start or test went. Its latency is the time it took to become ready. */
export class AgentStatuses implements Disposable {
  readonly #parts: Parts;
  /** By entry, so that a changed entry starts afresh. */
  readonly #known = new WeakMap<AgentEntry, EntryStatus>();
  readonly #starting = new Map<string, { entry: AgentEntry; since: number }>();
  readonly #subscription: Disposable;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#subscription = parts.bus.on('session.changed', (session) => this.#observe(session));
  }

  of(name: string): EntryStatus {
    const entry = this.#parts.registry.row(name)?.entry;
    return (entry && this.#known.get(entry)) ?? { reachability: 'unknown' };
  }

  /** A test says something of a saved entry only if it tried that very entry. */
  async watchTest<Result>(entry: AgentEntry, test: () => Promise<Result>): Promise<Result> {
    const { registry, clock } = this.#parts;
    const saved = registry.row(entry.name)?.entry;
    const tried = saved && !differs(saved, entry) ? saved : entry;
    const since = clock.monotonic();
    try {
      const result = await test();
      this.#reached(tried, since);
      return result;
    } catch (error) {
      this.#set(tried, { reachability: 'unreachable', lastError: messageOf(error) });
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
  }

  #observe({ id, agent, state, error, ending, endedAt }: SessionView): void {
    // A start that failed reads as running until its processes are gone.
    if (ending) return;
    const entry = this.#parts.registry.row(agent)?.entry;
    const start = this.#starting.get(id);
    if (state === 'starting') {
      if (entry && !start) this.#starting.set(id, { entry, since: this.#parts.clock.monotonic() });
    } else if (start && error !== undefined) {
      this.#starting.delete(id);
      if (state !== 'cancelled')
        this.#set(start.entry, { reachability: 'unreachable', lastError: error });
    } else if (start) {
      this.#starting.delete(id);
      if (endedAt === undefined) this.#reached(start.entry, start.since);
    } else if (entry && state === 'failed') {
      this.#set(entry, { ...this.of(agent), lastError: error });
    }
  }

  #reached(entry: AgentEntry, since: number): void {
    const latencyMs = Math.round(this.#parts.clock.monotonic() - since);
    this.#set(entry, { reachability: 'reachable', latencyMs });
  }

  #set(entry: AgentEntry, status: EntryStatus): void {
    this.#known.set(entry, status);
    this.#parts.bus.emit('registry.status', { unit: 'agents' });
  }
}
