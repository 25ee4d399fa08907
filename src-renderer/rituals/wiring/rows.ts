import type {
  WiredTarget,
  WiredTrigger,
  WiredWorkflow,
  Wiring,
} from '../../../src-main/api/wiring.ts';
import { passesFilter } from '../../ui/words.ts';

/** A workflow or an agent, with the triggers that reach it and the agents that it reaches. */
export interface Circuit {
  readonly key: string;
  readonly triggers: readonly WiredTrigger[];
  /** Without `entry`, a trigger names a workflow that does not exist. */
  readonly workflow?: { readonly name: string; readonly entry?: WiredWorkflow };
  readonly reaches: readonly WiredTarget[];
}

/** A circuit is drawn a row at a time, so that only the rows in view cost anything. */
export interface CircuitRow {
  readonly circuit: Circuit;
  readonly index: number;
}

export function circuitsOf({ triggers, workflows }: Wiring): Circuit[] {
  const entries = new Map(workflows.map((entry) => [entry.name, entry]));
  const fed = Map.groupBy(triggers, ({ workflow }) => workflow);
  const names = new Set([...entries.keys(), ...fed.keys()].filter((name) => name !== undefined));
  const direct = Map.groupBy(fed.get(undefined) ?? [], ({ reach }) => reach?.target ?? '');
  return [
    ...[...names].map((name) => ({
      key: `workflow ${name}`,
      triggers: fed.get(name) ?? [],
      workflow: { name, entry: entries.get(name) },
      reaches: entries.get(name)?.reaches ?? [],
    })),
    ...[...direct].map(([target, group]) => ({
      key: `target ${target}`,
      triggers: group,
      reaches: group[0]?.reach ? [group[0].reach] : [],
    })),
  ];
}

/** A match in a workflow or an agent keeps its whole circuit; otherwise matching triggers stay. */
export function narrowed(circuits: readonly Circuit[], search: string): Circuit[] {
  const matches = (name?: string): boolean => passesFilter(search, name);
  return circuits.flatMap((circuit) => {
    const agents = circuit.reaches.flatMap((reach) => [reach.target, ...reach.agents]);
    if ([circuit.workflow?.name, ...agents].some(matches)) return circuit;
    const triggers = circuit.triggers.filter(({ name }) => matches(name));
    return triggers.length > 0 ? { ...circuit, triggers } : [];
  });
}

export function rowsOf(circuits: readonly Circuit[]): CircuitRow[] {
  return circuits.flatMap((circuit) => {
    const length = Math.max(1, circuit.triggers.length, circuit.reaches.length);
    return Array.from({ length }, (_, index) => ({ circuit, index }));
  });
}
