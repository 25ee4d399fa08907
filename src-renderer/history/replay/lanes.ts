import { isUnfinished } from '../../ui/states.ts';
import type { ReplayStep } from './steps.ts';

/** Marks of one kind that begin within the same such share of a lane are drawn as one. */
const GRAIN = 1 / 500;

/** `from` and `to` are the indexes of steps. */
export interface Mark {
  readonly kind: 'turn' | 'call' | 'hold' | 'failure';
  readonly from: number;
  to: number;
}

export interface Lane {
  readonly agent: string;
  readonly marks: Mark[];
}

/** `from` and `to` are the indexes of lanes. */
export interface HandOff {
  readonly step: number;
  readonly from: number;
  readonly to: number;
}

export function lanesOf(steps: readonly ReplayStep[]): { lanes: Lane[]; handOffs: HandOff[] } {
  const agents = [...new Set(steps.map(({ delegation }) => delegation.to))];
  const agentOf = new Map(steps.map(({ delegation }) => [delegation.id, delegation.to]));
  const lanes = [...Map.groupBy(steps.entries(), ([, step]) => step.delegation.to)].map(
    ([agent, own]) => ({ agent, marks: thinned(marksOf(own, steps.length - 1), steps.length) }),
  );
  const handOffs = steps.flatMap(({ kind, delegation }, step) => {
    const giver = kind === 'given' ? agentOf.get(delegation.parentId ?? '') : undefined;
    return giver ? [{ step, from: agents.indexOf(giver), to: agents.indexOf(delegation.to) }] : [];
  });
  return { lanes, handOffs };
}

function marksOf(steps: readonly [number, ReplayStep][], last: number): Mark[] {
  const marks: Mark[] = [];
  const open = new Map<string, Mark>();

  for (const [index, { kind, delegation, entry }] of steps) {
    const keyOf = (mark: Mark['kind'], id = ''): string => `${delegation.id} ${mark} ${id}`;
    const begin = (mark: Mark['kind'], id?: string): void => {
      if (open.has(keyOf(mark, id))) return;
      const made = { kind: mark, from: index, to: last };
      marks.push(made);
      open.set(keyOf(mark, id), made);
    };
    const end = (key: string): void => {
      const mark = open.get(key);
      if (mark) mark.to = index;
      open.delete(key);
    };
    const fail = (): number => marks.push({ kind: 'failure', from: index, to: index });

    const event = entry?.event;
    if (kind === 'given') begin('turn');
    else if (kind === 'ended') {
      // Whatever was still open ends with its turn.
      for (const key of open.keys()) if (key.startsWith(`${delegation.id} `)) end(key);
      if (['failed', 'timeout', 'target_disconnected'].includes(delegation.status)) fail();
    } else if (event?.type === 'held') begin('hold', event.call.id);
    else if (event?.type === 'released') end(keyOf('hold', event.callId));
    else if (event?.type === 'call') {
      begin('call', event.call.id);
      if (!isUnfinished(event.status)) end(keyOf('call', event.call.id));
      if (event.status === 'failed') fail();
    }
  }
  return marks;
}

function thinned(marks: readonly Mark[], steps: number): Mark[] {
  const cells = Map.groupBy(
    marks,
    ({ kind, from }) => `${kind} ${Math.floor(from / steps / GRAIN)}`,
  );
  return [...cells.values()].map((same) =>
    same.reduce((first, next) => ({ ...first, to: Math.max(first.to, next.to) })),
  );
}
