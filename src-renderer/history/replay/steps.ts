import type { RunPage, StoredDelegation, TranscriptEntry } from '../../../src-main/api/views.ts';
import { isUnfinished } from '../../ui/states.ts';

export type RecordedRun = Pick<RunPage, 'delegations' | 'sessions' | 'entries'>;

/** One place at which a replay can stand. */
export interface ReplayStep {
  readonly at: number;
  readonly delegation: StoredDelegation;
  readonly kind: 'given' | 'entry' | 'ended';
  /** What it shows, where it comes from a transcript. */
  readonly entry?: TranscriptEntry;
  /** How many of the run's entries had been written before it. */
  readonly preceding: number;
}

/** All that happened, in order. A message is one step; a call is two, its start and its end. */
export function stepsOf({ delegations, entries }: RecordedRun): ReplayStep[] {
  const byId = new Map(delegations.map((delegation) => [delegation.id, delegation]));
  const turns = new Map<string, StoredDelegation>();
  const told = new Set<StoredDelegation>();
  const isNews = newsFilter();
  const written: ReplayStep[] = [];
  let at = 0;

  entries.forEach((entry, preceding) => {
    // What happens between turns belongs to the turn before.
    const delegation = byId.get(entry.delegation ?? '') ?? turns.get(entry.session);
    if (!delegation || !isNews(entry)) return;
    turns.set(entry.session, delegation);
    // A clock that was set back must not reorder a transcript.
    at = Math.max(at, entry.at, delegation.createdAt);
    const ends = entry.event.type === 'outcome';
    if (ends) told.add(delegation);
    written.push({ at, delegation, kind: ends ? 'ended' : 'entry', entry, preceding });
  });

  const lastSeen = new Map(written.map((step) => [step.delegation, step.at]));
  const given = delegations.map(
    (delegation) => ({ kind: 'given', delegation, at: delegation.createdAt }) as const,
  );
  const ended = delegations
    .filter((delegation) => !isLive(delegation) && !told.has(delegation))
    .map((delegation) => {
      const { createdAt, endedAt = 0 } = delegation;
      const last = Math.max(createdAt, endedAt, lastSeen.get(delegation) ?? 0);
      return { kind: 'ended', delegation, at: last } as const;
    });

  let preceding = entries.length;
  return [...given, ...written, ...ended]
    .sort((a, b) => a.at - b.at)
    .reverse()
    .map((step) => {
      if ('preceding' in step) ({ preceding } = step);
      return { ...step, preceding };
    })
    .reverse();
}

export function isLive({ status }: StoredDelegation): boolean {
  return status === 'queued' || status === 'running';
}

/** False for an entry that only carries on an earlier one. */
function newsFilter(): (entry: TranscriptEntry) => boolean {
  const speaking = new Map<string, string | undefined>();
  const phases = new Map<string, boolean>();
  return ({ session, event }) => {
    const role = speaking.get(session);
    speaking.set(session, event.type === 'text' ? event.role : undefined);
    if (event.type === 'text') return event.role !== role;
    if (event.type !== 'call') return true;
    const key = `${session} ${event.call.id}`;
    const open = isUnfinished(event.status);
    const changed = phases.get(key) !== open;
    phases.set(key, open);
    return changed;
  };
}
