export interface Contestant {
  readonly name: string;
  /** Hands over one task, and resolves to its answer. */
  ask(prompt: string): Promise<string>;
}

export interface Load {
  readonly kibibytes: number;
  readonly inFlight: number;
}

/** Tasks a second, and latencies in milliseconds. */
export interface Sample {
  readonly rate: number;
  readonly median: number;
  readonly p99: number;
}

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
  return {
    rate: (latencies.length * 1000) / (performance.now() - start),
    median: quantile(latencies, 0.5),
    p99: quantile(latencies, 0.99),
  };
}

export function quantile(values: readonly number[], at: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = (sorted.length - 1) * at;
  return ((sorted[Math.floor(rank)] ?? NaN) + (sorted[Math.ceil(rank)] ?? NaN)) / 2;
}
