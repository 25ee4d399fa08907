import { markdownTable } from '../bench/table.ts';

export type Check = 'one outcome' | 'gate' | 'stored' | 'left behind' | 'keeps working';

/** A promise of Flotilla's was broken. */
export class Violation extends Error {
  override readonly name = 'Violation';

  constructor(check: Check, message: string) {
    super(`[${check}] ${message}`);
  }
}

export function demand(holds: boolean, check: Check, message: string): asserts holds {
  if (!holds) throw new Violation(check, message);
}

type Heading = 'Work' | 'Fault' | 'Evidence';

/** What was done, and the first thing that went wrong. */
export class Report {
  readonly #failure = Promise.withResolvers<never>();
  readonly #counts = new Map<Heading, Map<string, number>>();

  /** Rejects with the first violation, wherever it is found. */
  get failed(): Promise<never> {
    return this.#failure.promise;
  }

  count(heading: Heading, what: string, times = 1): void {
    const counts = this.#counts.get(heading) ?? new Map<string, number>();
    this.#counts.set(heading, counts.set(what, (counts.get(what) ?? 0) + times));
  }

  note(line: string): void {
    console.log(`${(performance.now() / 1000).toFixed(1).padStart(7)} s  ${line}`);
  }

  /** An error that is no violation fails the run too, since a check was not carried out. */
  readonly fail = (error: unknown): void => this.#failure.reject(error);

  toString(): string {
    const tables = [...this.#counts].map(([heading, counts]) =>
      markdownTable([heading, 'Count'], [...counts].map((row) => row.map(String)).sort()),
    );
    return tables.join('\n\n');
  }
}
