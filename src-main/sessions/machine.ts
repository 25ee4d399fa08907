import type { Report } from '../plane/delegation.ts';
import type { FinalState, Mode } from './view.ts';

export type EndState = FinalState | 'interrupted';

export interface Recovery {
  readonly tries: number;
  /** The wait before each try. The last one repeats. */
  readonly backoffSecs: readonly number[];
}

export interface End {
  readonly state: EndState;
  readonly report: Report;
}

/** A session's life, apart from its gate. */
export interface Life {
  readonly mode: Mode;
  readonly recovery: Recovery;
  readonly phase: 'unstarted' | 'starting' | 'ready' | 'recovering' | 'ending' | 'ended';
  readonly inTurn: boolean;
  /** The turn's prompt, until the agent has been given it. */
  readonly unsent?: string;
  /** The agent can bring its conversation back after a crash. */
  readonly restorable: boolean;
  /** Restarts since the last turn that the agent saw through. */
  readonly restarts: number;
  /** Set once, when the ending begins. */
  readonly end?: End;
}

export type Input =
  | { readonly type: 'turn'; readonly prompt: string }
  | { readonly type: 'ready'; readonly restorable: boolean }
  | { readonly type: 'answered'; readonly report: Report }
  | { readonly type: 'lost'; readonly cause: string; readonly crashed: boolean }
  | { readonly type: 'end'; readonly state: EndState; readonly report: Report }
  /** The agent and all that it started are gone. */
  | { readonly type: 'gone' };

export type Effect =
  | { readonly type: 'launch' }
  | { readonly type: 'relaunch'; readonly afterSecs: number; readonly cause: string }
  | { readonly type: 'prompt'; readonly text: string }
  | { readonly type: 'report'; readonly report: Report }
  | { readonly type: 'stop' };

type Step = readonly [Life, ...Effect[]];

/** Agents record a call that was cut off as refused by the user, and would otherwise give up. */
export const CARRY_ON =
  'Your process was restarted in the middle of this task. Nobody refused or aborted your last ' +
  'tool call, and it may or may not have run. Check, and carry on with the task.';

export function newLife(mode: Mode, recovery: Recovery): Life {
  return { mode, recovery, phase: 'unstarted', inTurn: false, restorable: false, restarts: 0 };
}

export function advance(life: Life, input: Input): Step {
  if (life.phase === 'ended') return [life];
  if (life.end) return windDown(life, life.end, input);
  switch (input.type) {
    case 'turn':
      return beginTurn({ ...life, inTurn: true, unsent: input.prompt });
    case 'ready':
      return carryOn({ ...life, phase: 'ready', restorable: input.restorable });
    case 'answered':
      return endTurn(life, input.report);
    case 'lost':
      return recover(life, input.cause, input.crashed);
    case 'end':
      return end(life, input.state, input.report);
    case 'gone':
      return [life];
  }
}

function beginTurn(life: Life): Step {
  if (life.phase === 'unstarted') return [{ ...life, phase: 'starting' }, { type: 'launch' }];
  return life.phase === 'ready' ? carryOn(life) : [life];
}

function carryOn(life: Life): Step {
  if (!life.inTurn) return [life];
  return [
    { ...life, unsent: undefined },
    { type: 'prompt', text: life.unsent ?? CARRY_ON },
  ];
}

function endTurn(life: Life, report: Report): Step {
  if (!life.inTurn || life.phase !== 'ready') return [life];
  if (life.mode === 'session') {
    return [
      { ...life, inTurn: false, restarts: 0 },
      { type: 'report', report },
    ];
  }
  const { status } = report;
  return end(life, status === 'completed' || status === 'cancelled' ? status : 'failed', report);
}

/** Only a crash is worth another try: an agent that broke the protocol would do so again. */
function recover(life: Life, cause: string, crashed: boolean): Step {
  const { restarts, recovery } = life;
  if (!crashed || !life.restorable || restarts >= recovery.tries) {
    const tried = restarts === 1 ? '1 restart' : `${restarts} restarts`;
    const error = restarts === 0 ? cause : `Gave up after ${tried}: ${cause}`;
    return end(life, 'failed', { status: 'failed', error });
  }
  const afterSecs = recovery.backoffSecs[restarts] ?? recovery.backoffSecs.at(-1) ?? 0;
  return [
    { ...life, phase: 'recovering', restarts: restarts + 1 },
    { type: 'relaunch', afterSecs, cause },
  ];
}

function end(life: Life, state: EndState, report: Report): Step {
  return [{ ...life, phase: 'ending', end: { state, report } }, { type: 'stop' }];
}

/**
 * The last outcome waits for the processes, so that nothing acts after it is told. Only a quit
 * cannot wait: it would take work that is done for interrupted, and lose its result.
 */
function windDown(life: Life, { state, report }: End, input: Input): Step {
  const owed: Effect[] = life.inTurn ? [{ type: 'report', report }] : [];
  if (input.type === 'gone') return [{ ...life, phase: 'ended', inTurn: false }, ...owed];
  const quits = input.type === 'end' && input.state === 'interrupted' && state !== 'interrupted';
  return quits ? [{ ...life, inTurn: false }, ...owed] : [life];
}
