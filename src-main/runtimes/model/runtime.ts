import type { Clock } from '../../base/clock.ts';
import type { Environment } from '../../base/process/environment.ts';
import type { GateLevel } from '../../plane/member.ts';
import type { StartDriver } from '../../sessions/driver.ts';
import type { AgentEntry } from '../agent-schema.ts';
import { listModels } from './catalog.ts';
import { MODEL_GATE, ModelDriver } from './driver.ts';
import { resolveEndpoint, type Endpoint } from './endpoint.ts';

export interface ModelRuntimeParts {
  readonly clock: Clock;
  /** Fills in `${secret:NAME}`, and `${VAR}` from `env`. */
  readonly expand: (text: string, env: Environment) => string;
  readonly userEnvironment: () => Promise<Environment>;
}

/** Runs the agents that are only a model and a system prompt, inside this process. */
export class ModelRuntime {
  readonly #parts: ModelRuntimeParts;

  constructor(parts: ModelRuntimeParts) {
    this.#parts = parts;
  }

  gateLevel(): GateLevel {
    return MODEL_GATE;
  }

  starter(entry: AgentEntry): StartDriver {
    const { clock } = this.#parts;
    return (launch, host) =>
      new ModelDriver({ clock, entry, endpoint: this.#endpointOf(entry) }, launch, host);
  }

  async listModels(entry: AgentEntry, signal: AbortSignal): Promise<string[]> {
    return listModels(await this.#endpointOf(entry), signal);
  }

  async #endpointOf(entry: AgentEntry): Promise<Endpoint> {
    const { expand, userEnvironment } = this.#parts;
    const user = await userEnvironment();
    return resolveEndpoint(entry, (text) => expand(text, user));
  }
}
