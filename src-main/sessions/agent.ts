import type { Limits } from '../gate/budget.ts';
import type { Approval } from '../gate/call.ts';
import type { GateLevel } from '../plane/member.ts';
import type { StartDriver } from './driver.ts';
import type { Recovery } from './machine.ts';

/** A local agent's definition. A session keeps the one that it began with. */
export interface LocalAgent {
  readonly namespace: string;
  readonly name: string;
  readonly approval: Approval;
  readonly gate: GateLevel;
  readonly cwd?: string;
  /** Runs in each new worktree. */
  readonly setup?: readonly string[];
  /** The agent that takes over a turn when this one is rate-limited. */
  readonly fallback?: string;
  /** They apply to the trees whose root it is. */
  readonly limits: Limits;
  readonly approvalTimeoutSecs: number;
  readonly silenceTimeoutSecs: number;
  readonly recovery: Recovery;
  /** The registered servers whose tools it gets. */
  readonly mcpServers: readonly string[];
  readonly maxListedTools: number;
  readonly startsPaused: boolean;
  /** A workflow: it only hands out work, which costs no depth, and has no files to hand down. */
  readonly orchestrates?: boolean;
  /**
   * The agent runs elsewhere, and its session only puts one piece of work behind the gate. It has
   * no folder, thread, lock or token, is never restarted or resumed, and its member keeps its own
   * kind. Rights and limits from above pass through it to the sessions below. See `Guest`.
   */
  readonly guest?: boolean;
  /** For its sessions, in place of the start of the prompt. */
  readonly title?: string;
  readonly start: StartDriver;
}
