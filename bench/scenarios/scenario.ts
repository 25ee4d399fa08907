export interface Effort {
  readonly rounds: number;
  readonly seconds: number;
}

/** A bound on the ratio, or on the figure: at most `times` the baseline's, `plus` so many units. */
export type Goal =
  | { readonly atLeast: number }
  | { readonly atMost: number }
  | { readonly times?: number; readonly plus: number };

/** One line of the table. `figures` and `baseline` have one number for each round. */
export interface Row {
  readonly work: string;
  readonly unit: string;
  readonly figures: readonly number[];
  /** What the baseline is. */
  readonly against: string;
  readonly baseline: readonly number[];
  readonly goal?: Goal;
}

export interface Scenario {
  readonly title: string;
  run(effort: Effort): Promise<Row[]>;
}
