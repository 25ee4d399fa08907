import { setTimeout as rest } from 'node:timers/promises';

export interface Contestant {
  readonly name: string;
  /** Hands over one task, and resolves to its answer. */
  readonly ask: (prompt: string) => Promise<string>;
}

export interface Load {
  readonly kibibytes: number;
  readonly inFlight: number;
}

/** Tasks a second, and the median latency in milliseconds. */
export interface Sample {
  readonly rate: number;
  readonly median: number;
}

export const FULL_LOAD: Load = { kibibytes: 1, inFlight: 64 };
/** Lets one contestant finish its background work before the next is timed. */
const REST_MS = 300;
const PROSE = 'Review the change in "src/app.ts" and list what could go wrong with it.\n';

/** A closed loop: each answer is checked, and starts the next task. */
export async function measure(
  contestant: Contestant,
  load: Load,
  seconds: number,
): Promise<Sample> {
  const prompt = ''.padEnd(load.kibibytes * 1024, PROSE);
  const latencies: number[] = [];
  const start = performance.now();
  const keepAsking = async (): Promise<void> => {
    while (performance.now() - start < seconds * 1000) {
      const askedAt = performance.now();
      const answer = await contestant.ask(prompt);
      latencies.push(performance.now() - askedAt);
      if (answer !== prompt) throw new Error(`${contestant.name} gave a wrong answer`);
    }
  };
  await Promise.all(Array.from({ length: load.inFlight }, keepAsking));
  const rate = (latencies.length * 1000) / (performance.now() - start);
  await rest(REST_MS);
  return { rate, median: quantile(latencies, 0.5) };
}

/** Flotilla's rate at full load. */
export async function rateOf(ask: Contestant['ask'], seconds: number): Promise<number> {
  return (await measure({ name: 'Flotilla', ask }, FULL_LOAD, seconds)).rate;
}

export function quantile(values: readonly number[], at: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = (sorted.length - 1) * at;
  return ((sorted[Math.floor(rank)] ?? NaN) + (sorted[Math.ceil(rank)] ?? NaN)) / 2;
}
