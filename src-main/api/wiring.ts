import { messageOf } from '../base/refusal.ts';
import type { RunStatus } from '../history/ritual-run.ts';
import type { Target } from '../plane/delegation.ts';
import { locate, nameOf } from '../plane/locate.ts';
import type { Roster } from '../plane/roster.ts';
import { forOperator } from './procedure.ts';
import { itemsOf } from './registry-items.ts';
import type { Item } from './registry-views.ts';

/** A target, and the agents that match it now. */
export interface Reach {
  readonly target: string;
  /** Each as `namespace/name`. */
  readonly agents: readonly string[];
  /** Why there are none. */
  readonly problem?: string;
}

export interface Ritual {
  readonly unit: 'schedules' | 'channels' | 'workflows';
  readonly name: string;
  readonly file: string;
  readonly state: Item['state'];
  /** A schedule's rule, a channel's source or a workflow's description. */
  readonly about?: string;
  readonly problem?: string;
  readonly lastStatus?: RunStatus;
}

export interface WiredTrigger extends Ritual {
  /** The `from` of the delegations that it makes. */
  readonly initiator: string;
  readonly workflow?: string;
  readonly reach?: Reach;
}

export interface WiredWorkflow extends Ritual {
  readonly initiator: string;
  readonly inputs: readonly (Input & { readonly list: boolean })[];
  readonly reaches: readonly Reach[];
}

export interface Wiring {
  readonly triggers: readonly WiredTrigger[];
  readonly workflows: readonly WiredWorkflow[];
}

interface Input {
  readonly name: string;
  readonly description?: string;
  readonly default?: string | readonly string[];
}

/** What is read here of a schedule or a channel. */
interface Trigger {
  readonly schedule: string;
  readonly source: string;
  readonly target: Target;
  readonly workflow: string;
}

interface Workflow {
  readonly namespace: string;
  readonly description: string;
  readonly inputs: readonly Input[];
  readonly steps: readonly { readonly target: Target; readonly each?: string }[];
}

export const wiring = forOperator
  .route({ method: 'GET', path: '/wiring', summary: 'Which trigger reaches which agent' })
  .handler(async ({ context: { parts } }): Promise<Wiring> => {
    const { roster, registries } = parts;
    const triggersIn = async (unit: Ritual['unit']): Promise<WiredTrigger[]> => {
      const kind = registries.all().find((open) => open.kind.unit === unit)?.kind;
      if (!kind) return [];
      return (await itemsOf<Trigger>(parts, unit)).map((item) => ({
        ...ritualOf(unit, item, item.schedule ?? item.source),
        initiator: `${kind.noun}:${item.name}`,
        workflow: item.workflow,
        reach: item.target && reachOf(roster, item.target),
      }));
    };
    return {
      triggers: [...(await triggersIn('schedules')), ...(await triggersIn('channels'))],
      workflows: (await itemsOf<Workflow>(parts, 'workflows')).map((item) => {
        const { name, namespace = '', description, inputs = [], steps = [] } = item;
        // However `each` is spelled, the input's name is its last word.
        const lists = steps.map(({ each }) => each?.match(/[\w-]+/g)?.at(-1));
        const targets = new Map(steps.map(({ target }) => [nameOf(target), target]));
        return {
          ...ritualOf('workflows', item, description),
          initiator: `${namespace}/workflow:${name}`,
          inputs: inputs.map((input) => ({
            ...input,
            list: Array.isArray(input.default) || lists.includes(input.name),
          })),
          reaches: [...targets.values()].map((target) => reachOf(roster, target, namespace)),
        };
      }),
    };
  });

function ritualOf(unit: Ritual['unit'], item: Item<object>, about?: string): Ritual {
  const { name, file, state, error, status } = item;
  const problem = error ?? status.lastError;
  return {
    unit,
    name,
    file,
    state,
    about,
    problem,
    lastStatus: status.runs[0]?.status as RunStatus | undefined,
  };
}

function reachOf(roster: Roster, target: Target, namespace?: string): Reach {
  try {
    const { members } = locate(roster, target, namespace);
    return { target: nameOf(target), agents: [...new Set(members.map(({ id }) => id))] };
  } catch (error) {
    return { target: nameOf(target), agents: [], problem: messageOf(error) };
  }
}
