import type { StoredDelegation, TranscriptEntry } from '../../../src-main/api/views.ts';
import { titleOf } from '../../sessions/calls/wording.ts';
import { EMPTY_TRANSCRIPT, withEntries } from '../../sessions/transcript/rows.ts';
import type { Transcript } from '../../sessions/transcript/rows.ts';
import { isUnfinished, STATES, type State } from '../../ui/states.ts';
import { nameOf } from '../figures.ts';
import type { RecordedRun, ReplayStep } from './steps.ts';

type Ending = Extract<TranscriptEntry['event'], { type: 'outcome' }>['status'];

/** A run as it stood at one step. */
export interface Moment {
  /** The delegations that had been given by then. */
  readonly work: readonly ReplayedWork[];
  readonly transcripts: ReadonlyMap<string, Transcript>;
}

export interface ReplayedWork extends StoredDelegation {
  readonly state: State;
  readonly over: boolean;
}

export function momentOf(run: RecordedRun, steps: readonly ReplayStep[], index: number): Moment {
  const entries = run.entries.slice(0, steps[index + 1]?.preceding);
  const transcripts = new Map(
    [...Map.groupBy(entries, ({ session }) => session)].map(([session, own]) => [
      session,
      withEntries(EMPTY_TRANSCRIPT, own),
    ]),
  );
  const past = steps.slice(0, index + 1);
  const now = index === steps.length - 1 ? Infinity : (steps[index]?.at ?? 0);
  const ended = new Set(past.filter(({ kind }) => kind === 'ended').map((s) => s.delegation));

  function stateOf(delegation: StoredDelegation): State {
    if (ended.has(delegation)) return delegation.status;
    if (delegation.startedAt === undefined || delegation.startedAt > now) return 'queued';
    return transcripts.get(delegation.session ?? '')?.held.length ? 'held' : 'running';
  }

  const work = past
    .filter(({ kind }) => kind === 'given')
    .map(({ delegation }) => ({
      ...delegation,
      state: stateOf(delegation),
      over: ended.has(delegation),
    }));
  return { work, transcripts };
}

const RELEASES = { allow: 'let through', deny: 'denied', cancelled: 'cancelled' };

/** What the step's agent did, or what befell it. */
export function captionOf({ kind, delegation, entry }: ReplayStep, cwd = ''): string {
  if (kind === 'given') return `Given work by ${nameOf(delegation.from)}`;
  const event = entry?.event;
  switch (event?.type) {
    case 'prompt':
      return 'Got a prompt';
    case 'text':
      return event.role === 'thought' ? 'Thought' : 'Wrote a message';
    case 'plan':
      return 'Updated its plan';
    case 'notice':
      return event.text;
    case 'held':
      return `${event.needsApproval ? 'Asked for approval' : 'Held'}: ${titleOf(event.call, cwd)}`;
    case 'released':
      return `The held call was ${RELEASES[event.decision]}`;
    case 'call': {
      const open = isUnfinished(event.status);
      return `${open ? 'Called' : STATES[event.status].label}: ${titleOf(event.call, cwd)}`;
    }
    default:
      return STATES[event?.status ?? delegation.status].label;
  }
}

/** For work that has no transcript, such as a dial-in agent's: what was asked and answered. */
export function outlineOf({ from, prompt, result, error, status, over }: ReplayedWork): Transcript {
  const events: TranscriptEntry['event'][] = [{ type: 'prompt', from, text: prompt }];
  if (over && result) events.push({ type: 'text', role: 'message', text: result });
  if (over && status === 'interrupted') events.push({ type: 'notice', text: 'Interrupted' });
  else if (over) events.push({ type: 'outcome', status: status as Ending, error });
  const entries = events.map((event, index) => ({ session: '', seq: index + 1, at: 0, event }));
  return withEntries(EMPTY_TRANSCRIPT, entries);
}
