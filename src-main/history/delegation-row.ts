import type { Brief, Cause, Delegation, DelegationStatus } from '../plane/delegation.ts';
import type { Terms } from './views.ts';

/** A delegation in column order. A tuple crosses threads in much less time than an object. */
export type DelegationRow = [
  id: string,
  alias: string,
  namespace: string,
  initiator: string,
  agent: string,
  status: DelegationStatus,
  parentId: string | null,
  rootId: string,
  session: string | null,
  createdAt: number,
  startedAt: number | null,
  endedAt: number | null,
  tokens: number | null,
  costUsd: number | null,
  /** As JSON. */
  terms: string | null,
  /** Why Flotilla itself ended it. Unlike the three that follow, this is not content. */
  reason: string | null,
  prompt: string,
  result: string | null,
  error: string | null,
];

/** The places of the columns that are read from a row before it is stored. */
export const COLUMN = {
  id: 0,
  alias: 1,
  namespace: 2,
  agent: 4,
  status: 5,
  startedAt: 10,
  endedAt: 11,
  tokens: 12,
  costUsd: 13,
  terms: 14,
  reason: 15,
  prompt: 16,
  result: 17,
  error: 18,
} as const;

/** After any other cause, the outcome's error is the words of an agent or a person. */
const EXPLAINED_BY_FLOTILLA: ReadonlySet<Cause> = new Set([
  'deadline',
  'target-lost',
  'initiator-lost',
  'unroutable',
  'shutdown',
]);

export function rowOf(delegation: Delegation): DelegationRow {
  const { outcome } = delegation;
  const error = outcome?.error ?? null;
  const isReason = outcome !== undefined && EXPLAINED_BY_FLOTILLA.has(outcome.cause);
  return [
    delegation.id,
    delegation.alias,
    delegation.namespace,
    delegation.initiator.id,
    delegation.to,
    delegation.status,
    delegation.parent?.id ?? null,
    delegation.rootId,
    delegation.session ?? null,
    delegation.createdAt,
    delegation.startedAt ?? null,
    delegation.endedAt ?? null,
    delegation.usage?.tokens ?? null,
    delegation.usage?.costUsd ?? null,
    delegation.brief ? JSON.stringify(termsOf(delegation.brief)) : null,
    isReason ? error : null,
    delegation.prompt,
    outcome?.result ?? null,
    isReason ? null : error,
  ];
}

function termsOf({ confinement, ceiling, cwd, thread, parentThread: from }: Brief): Terms {
  const parentThread = from && { id: from.id, folder: from.folder };
  return { confinement, ceiling, cwd, thread, parentThread };
}
