import { openapi } from '@orpc/openapi';
import { messageOf } from '../base/refusal.ts';
import type { RunStatus } from '../history/ritual-run.ts';
import type { Delegation, Target } from '../plane/delegation.ts';
import { locate, nameOf } from '../plane/locate.ts';
import type { Roster } from '../plane/roster.ts';
import { forOperator } from './procedure.ts';
import { itemsOf } from './registry-items.ts';
import type { Item } from './registry-views.ts';

/** How a run or a delegation stands. */
export interface WorkStanding {
  readonly status: RunStatus;
  readonly session?: string;
}

/** A target, the agents that match it now, and the live work that was sent to it. */
export interface WiredTarget {
  readonly target: string;
  /** Each as `namespace/name`. */
  readonly agents: readonly string[];
  /** Why there are none. */
  readonly problem?: string;
  readonly work: readonly WorkStanding[];
}

export interface Ritual extends Pick<Item, 'name' | 'file' | 'state' | 'consent'> {
  readonly unit: 'schedules' | 'channels' | 'workflows';
  /** A schedule's rule, a channel's source or a workflow's description. */
  readonly about?: string;
  readonly problem?: string;
  /** A run that is going, or else the latest. */
  readonly run?: WorkStanding;
}

export interface WiredTrigger extends Ritual {
  readonly workflow?: string;
  readonly reach?: WiredTarget;
  readonly work: readonly WorkStanding[];
}

export interface WiredWorkflow extends Ritual {
  readonly inputs: readonly (Input & { readonly list: boolean })[];
  readonly reaches: readonly WiredTarget[];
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
  .meta(openapi({ method: 'GET', path: '/wiring', summary: 'Which trigger reaches which agent' }))
  .handler(async ({ context: { parts } }): Promise<Wiring> => {
    const { roster, router } = parts;
    const [schedules, channels, workflows] = await Promise.all([
      itemsOf<Trigger>(parts, 'schedules'),
      itemsOf<Trigger>(parts, 'channels'),
      itemsOf<Workflow>(parts, 'workflows'),
    ]);
    const liveFrom = Map.groupBy(router.live(), ({ initiator }) => initiator.id);

    const wired = (noun: 'schedule' | 'channel', item: Item<Trigger>): WiredTrigger => ({
      ...ritualOf(`${noun}s`, item, item.schedule ?? item.source),
      workflow: item.workflow,
      reach: item.target && wiredTargetOf(roster, item.target),
      work: (liveFrom.get(`${noun}:${item.name}`) ?? []).map(standingOf),
    });
    return {
      triggers: [
        ...schedules.map((item) => wired('schedule', item)),
        ...channels.map((item) => wired('channel', item)),
      ],
      workflows: workflows.map((item) => {
        const { name, namespace = '', description, inputs = [], steps = [] } = item;
        const live = liveFrom.get(`${namespace}/workflow:${name}`);
        // However `each` is spelled, the input's name is its last word.
        const lists = steps.map(({ each }) => each?.match(/[\w-]+/g)?.at(-1));
        const targets = new Map(steps.map(({ target }) => [nameOf(target), target]));
        return {
          ...ritualOf('workflows', item, description),
          inputs: inputs.map((input) => ({
            ...input,
            list: Array.isArray(input.default) || lists.includes(input.name),
          })),
          reaches: [...targets.values()].map((target) =>
            wiredTargetOf(roster, target, namespace, live),
          ),
        };
      }),
    };
  });

function ritualOf(unit: Ritual['unit'], item: Item<object>, about?: string): Ritual {
  const { name, file, state, consent, error } = item;
  const { runs, lastError } = item.status;
  const shown = runs.find(({ status }) => status === 'running') ?? runs[0];
  const run = shown && { status: shown.status as RunStatus, session: shown.session };
  return { unit, name, file, state, consent, about, problem: error ?? lastError, run };
}

function wiredTargetOf(
  roster: Roster,
  target: Target,
  namespace?: string,
  live: readonly Delegation[] = [],
): WiredTarget {
  try {
    const place = locate(roster, target, namespace);
    return {
      target: nameOf(target),
      agents: [...new Set(place.members.map(({ id }) => id))],
      work: live.filter((work) => nameOf(work.target) === nameOf(place.target)).map(standingOf),
    };
  } catch (error) {
    return { target: nameOf(target), agents: [], problem: messageOf(error), work: [] };
  }
}

function standingOf({ status, session }: Delegation): WorkStanding {
  return { status, session };
}
