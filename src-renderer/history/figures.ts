import type { HealthWindow } from '../../src-main/api/views.ts';

const UNKNOWN = 'unknown';

export const PERIODS: Record<HealthWindow, { readonly label: string; readonly ms: number }> = {
  hour: { label: 'Last hour', ms: 3_600_000 },
  day: { label: 'Last day', ms: 86_400_000 },
  week: { label: 'Last week', ms: 604_800_000 },
};

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

export function tokenCount(tokens: number | null): string {
  return tokens === null ? UNKNOWN : compact.format(tokens);
}

export function cost(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  return usd > 0 && usd < 0.005 ? '<$0.01' : dollars.format(usd);
}

/** Rounded down, so that 100% means that nothing failed. */
export function percentage(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** Leaves out the namespace that most agents are in. */
export function nameOf(id: string): string {
  return id === 'operator' ? 'you' : id.replace(/^local\//, '');
}
