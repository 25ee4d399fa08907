/** The limits of one tree. Depth is the namespace's `max_depth`. */
export interface Limits {
  /** The delegations that one turn may make. */
  readonly fanOut: number;
  /** Sessions at once. */
  readonly sessions: number;
  readonly calls: number;
  /** Not counting the time that the work is held. */
  readonly timeSecs: number;
  readonly tokens: number;
  readonly costUsd: number;
}
export type LimitName = keyof Limits;

export const DEFAULT_LIMITS: Limits = {
  fanOut: 16,
  sessions: 10,
  calls: 1000,
  timeSecs: 4 * 60 * 60,
  tokens: 50_000_000,
  costUsd: 25,
};

export const NO_LIMITS: Limits = {
  fanOut: Infinity,
  sessions: Infinity,
  calls: Infinity,
  timeSecs: Infinity,
  tokens: Infinity,
  costUsd: Infinity,
};

const SPENDABLE = ['calls', 'timeSecs', 'tokens', 'costUsd'] as const;
type Spendable = (typeof SPENDABLE)[number];
export type Spent = Readonly<Record<Spendable, number>>;

/** What a tree has used. Once a limit is reached, nothing is admitted until it is raised. */
export class Budget {
  readonly #allowance: Limits;
  readonly #onReached: () => void;
  readonly #limits: Record<LimitName, number>;
  readonly #used: Record<Spendable, number> = { calls: 0, timeSecs: 0, tokens: 0, costUsd: 0 };
  #reached?: LimitName;

  constructor(limits: Limits, onReached: () => void) {
    this.#allowance = limits;
    this.#limits = { ...limits };
    this.#onReached = onReached;
  }

  get reached(): LimitName | undefined {
    return this.#reached;
  }

  get spent(): Spent {
    return { ...this.#used };
  }

  /** For a tree that a restart interrupted. */
  carryOver(spent: Spent): void {
    Object.assign(this.#used, spent);
  }

  limit(name: LimitName): number {
    return this.#limits[name];
  }

  spend(name: Spendable, amount: number): void {
    this.#used[name] += amount;
  }

  /** Limits are judged when more is wanted, so work that ends exactly on one just ends. */
  admitsCall(): boolean {
    return SPENDABLE.every((name) => this.#admits(name, this.#used[name]));
  }

  admitsChild(now: Pick<Limits, 'fanOut' | 'sessions'>): boolean {
    return this.#admits('fanOut', now.fanOut) && this.#admits('sessions', now.sessions);
  }

  /** Allows as much again as at first, on top of what is used. */
  raise(): void {
    const name = this.#reached;
    if (name === undefined) return;
    const used: Partial<Limits> = this.#used;
    this.#limits[name] = Math.max(this.#limits[name], used[name] ?? 0) + this.#allowance[name];
    this.#reached = undefined;
  }

  #admits(name: LimitName, used: number): boolean {
    if (this.#reached === undefined && used >= this.#limits[name]) {
      this.#reached = name;
      this.#onReached();
    }
    return this.#reached === undefined;
  }
}
