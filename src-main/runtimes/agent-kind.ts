import type { Clock } from '../base/clock.ts';
import { climbs, differs, gainsItem, liftsBound } from '../base/raises.ts';
import { Refusal } from '../base/refusal.ts';
import { APPROVALS } from '../gate/call.ts';
import { logicalId } from '../plane/identity.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../registry/kind.ts';
import { agentSchema, type AgentEntry } from './agent-schema.ts';
import { AgentStatuses } from './agent-statuses.ts';
import type { Discovery } from './discovery/discovery.ts';
import { tryAgent } from './discovery/trial.ts';
import { LocalAgents, type LocalAgentsParts } from './local-agents.ts';

type Needs = Omit<LocalAgentsParts, 'agents'> & {
  readonly clock: Clock;
  readonly discovery: Discovery;
};
type Parts = Needs & KindParts<AgentEntry>;

export const agentKind: Kind<AgentEntry, Needs, AgentSteward> = {
  unit: 'agents',
  title: 'Local agents',
  noun: 'local agent',
  schema: agentSchema,
  runs: ['preset', 'command', 'model', 'options', 'env', 'cwd', 'setup'],
  rights: {
    approval: climbs(APPROVALS),
    limits: liftsBound,
    fallback: differs,
    mcpServers: gainsItem,
  },
  memberOf: logicalId,
  open: (parts) => new AgentSteward(parts),
};

class AgentSteward implements Steward<AgentEntry> {
  readonly localAgents: LocalAgents;
  readonly #parts: Parts;
  readonly #statuses: AgentStatuses;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.localAgents = new LocalAgents({ ...parts, agents: parts.registry });
    this.#statuses = new AgentStatuses(parts);
  }

  test(entry: AgentEntry, signal: AbortSignal): Promise<Findings> {
    return this.#statuses.watchTest(entry, () =>
      entry.model ? this.#testModel(entry, signal) : this.#testProgram(entry, signal),
    );
  }

  statusOf(name: string): EntryStatus {
    return this.#statuses.of(name);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#statuses[Symbol.dispose]();
    this.localAgents[Symbol.dispose]();
    return Promise.resolve();
  }

  async #testProgram(entry: AgentEntry, signal: AbortSignal): Promise<Findings> {
    const { acp, discovery } = this.#parts;
    const trial = await (entry.preset
      ? discovery.test(entry.preset, entry, signal)
      : tryAgent(acp.starter(entry), signal));
    if (!trial.ok) throw new Refusal('unreachable', trial.cause);
    const facts = {
      Version: trial.version,
      Gate: trial.gate,
      Note: trial.gateNote,
      Payer: trial.payer,
    };
    return {
      facts: Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : [])),
      groups: [
        { title: 'Capabilities', items: trial.capabilities.map((id) => ({ id })) },
        ...trial.options.map(({ id: option, values }) => ({
          title: `Option: ${option}`,
          fields: [`options.${option}`],
          items: values.map((id) => ({ id })),
        })),
      ],
    };
  }

  async #testModel(entry: AgentEntry, signal: AbortSignal): Promise<Findings> {
    const items = (await this.#parts.models.listModels(entry, signal)).map((id) => ({ id }));
    return { facts: [], groups: [{ title: 'Models', fields: ['model.id'], items }] };
  }
}
