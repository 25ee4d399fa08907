import { until } from '../../../tests/support/until.ts';
import type { Fleet, FleetOptions } from './fleet.ts';

const PATIENCE = { timeout: 60_000, interval: 2 };

/** Uses the feature once through each way in. Only what it hands to `time` counts. */
export type Round = (
  time: (way: string, work: () => Promise<unknown>) => Promise<void>,
) => Promise<void>;

export type Start = (options?: FleetOptions) => Promise<Fleet>;

export interface Feature {
  readonly title: (size: number) => string;
  readonly usual: number;
  prepare(start: Start, size: number): Promise<Round>;
}

export interface Items<Item = unknown> {
  readonly items: readonly Item[];
}

export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, number) => `${prefix}${number}`);
}

export function proseOf(kibibytes: number): string {
  return `${''.padEnd(kibibytes * 1024, 'Review the change and list its faults. ')}The end`;
}

/** Asks again and again, until the answer is as wanted. */
export function poll<Answer>(
  ask: () => Promise<Answer>,
  isWanted: (answer: Answer) => boolean,
): Promise<Answer> {
  return until(async () => {
    const answer = await ask();
    return isWanted(answer) ? answer : undefined;
  }, PATIENCE);
}

/** Throws unless the answer holds the text, since a figure for the wrong work would flatter. */
export async function holding(text: string, answer: Promise<unknown>): Promise<void> {
  const given = await answer;
  const whole = typeof given === 'string' ? given : JSON.stringify(given);
  if (!whole.includes(text)) throw new Error(`no ${text.slice(0, 80)} in ${whole.slice(0, 800)}`);
}
