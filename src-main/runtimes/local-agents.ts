import type { Bus } from '../base/bus.ts';
import { logicalId } from '../plane/identity.ts';
import type { Member, Profile } from '../plane/member.ts';
import type { Roster } from '../plane/roster.ts';
import type { Registry } from '../registry/registry.ts';
import type { LocalAgent } from '../sessions/agent.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { AcpRuntime } from './acp/runtime.ts';
import type { AgentEntry } from './agent-schema.ts';
import type { ModelRuntime } from './model/runtime.ts';

export interface LocalAgentsParts {
  readonly bus: Bus;
  readonly roster: Roster;
  readonly sessions: Sessions;
  readonly agents: Registry<AgentEntry>;
  readonly acp: AcpRuntime;
  readonly models: ModelRuntime;
}

interface Enlisted {
  readonly member: Member;
  entry: AgentEntry;
}

/** Keeps the roster in step with the agent files. Work in flight ends on its old definition. */
export class LocalAgents implements Disposable {
  readonly #parts: LocalAgentsParts;
  readonly #fromFiles = new Map<string, Enlisted>();
  readonly #subscription: Disposable;

  constructor(parts: LocalAgentsParts) {
    this.#parts = parts;
    this.#subscription = parts.bus.on('registry.changed', () => this.#followFiles());
    this.#followFiles();
  }

  /** Adds an agent that has no file. */
  add(entry: AgentEntry, { paused }: { readonly paused: boolean }): Disposable {
    const { member } = this.#enlist(entry, paused);
    return { [Symbol.dispose]: () => this.#parts.roster.remove(member, 'disconnect') };
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
  }

  #followFiles(): void {
    const { agents, roster } = this.#parts;
    const entries = new Map(agents.entries().map((entry) => [logicalId(entry), entry]));
    for (const [id, { member }] of this.#fromFiles) {
      if (entries.has(id)) continue;
      this.#fromFiles.delete(id);
      roster.remove(member, 'disconnect');
    }
    for (const [id, entry] of entries) {
      const enlisted = this.#fromFiles.get(id);
      if (!enlisted) {
        this.#fromFiles.set(id, this.#enlist(entry, false));
      } else if (enlisted.entry !== entry) {
        enlisted.entry = entry;
        roster.update(enlisted.member, this.#profileOf(entry));
      }
    }
  }

  #enlist(entry: AgentEntry, startsPaused: boolean): Enlisted {
    const { roster, sessions } = this.#parts;
    const runtime = sessions.runtimeFor(() => this.#definitionOf(enlisted.entry, startsPaused));
    const enlisted: Enlisted = { entry, member: roster.join(this.#profileOf(entry), runtime) };
    return enlisted;
  }

  #runnerOf({ model }: AgentEntry): Pick<AcpRuntime, 'gateLevel' | 'starter'> {
    return model ? this.#parts.models : this.#parts.acp;
  }

  #profileOf(entry: AgentEntry): Profile {
    const { namespace, name, labels, description, maxSessions } = entry;
    return {
      namespace,
      name,
      type: 'worker',
      kind: 'local',
      instanceId: 'local',
      labels,
      capacity: maxSessions,
      gate: this.#runnerOf(entry).gateLevel(entry),
      description,
    };
  }

  #definitionOf(entry: AgentEntry, startsPaused: boolean): LocalAgent {
    const runner = this.#runnerOf(entry);
    return { ...entry, startsPaused, gate: runner.gateLevel(entry), start: runner.starter(entry) };
  }
}
