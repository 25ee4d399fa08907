export interface Effort {
  readonly rounds: number;
  readonly seconds: number;
}

export interface Scenario {
  readonly title: string;
  /** Resolves to a Markdown table. */
  run(effort: Effort): Promise<string>;
}
