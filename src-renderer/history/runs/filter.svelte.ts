import type { DelegationStatus, HealthWindow } from '../../../src-main/api/views.ts';
import { PERIODS } from '../figures.ts';

interface Filter {
  q: string;
  agent?: string;
  status?: DelegationStatus;
  period?: HealthWindow;
}

export type Query = Omit<Filter, 'period'> & { since?: number };

/** Shared, so that a search is still there when the person comes back from a run. */
export const filter = $state<Filter>({ q: '' });

export function setFilter({ q = '', agent, status, period }: Partial<Filter>): void {
  Object.assign(filter, { q, agent, status, period });
}

export function currentQuery(): Query {
  const { q, agent, status, period } = filter;
  return { q, agent, status, since: period && Date.now() - PERIODS[period].ms };
}
