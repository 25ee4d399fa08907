import type { Bus } from '../base/bus.ts';
import type { Roster } from '../plane/roster.ts';
import type { Registry } from '../registry/registry.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { AcpRuntime } from './acp/runtime.ts';
import type { AgentEntry } from './agent-schema.ts';
import { Enlistment, type Recruit } from './enlistment.ts';
import type { ModelRuntime } from './model/runtime.ts';

export interface LocalAgentsParts {
  readonly bus: Bus;
  readonly roster: Roster;
  readonly sessions: Sessions;
  readonly agents: Registry<AgentEntry>;
  readonly acp: AcpRuntime;
  readonly models: ModelRuntime;
}

/** Puts the agent files on the roster, each with the runtime that suits it. */
export class LocalAgents implements Disposable {
  readonly #parts: LocalAgentsParts;
  readonly #enlistment: Enlistment<AgentEntry>;
  readonly #subscription: Disposable;

  constructor(parts: LocalAgentsParts) {
    this.#parts = parts;
    this.#enlistment = new Enlistment(parts, (entry) => this.#recruitFor(entry, false));
    const follow = (): void => this.#enlistment.follow(parts.agents.entries());
    this.#subscription = parts.bus.on('registry.changed', follow);
    follow();
  }

  /** Adds an agent that has no file. */
  add(entry: AgentEntry, { paused }: { readonly paused: boolean }): Disposable {
    return this.#enlistment.add(this.#recruitFor(entry, paused));
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
  }

  #recruitFor(entry: AgentEntry, startsPaused: boolean): Recruit {
    const runner = entry.model ? this.#parts.models : this.#parts.acp;
    return { ...entry, startsPaused, gate: runner.gateLevel(entry), start: runner.starter(entry) };
  }
}
