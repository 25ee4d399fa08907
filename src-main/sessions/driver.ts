import type { Call, Verdict } from '../gate/call.ts';
import type { GateLevel } from '../plane/member.ts';
import type { AgentEvent } from './transcript.ts';

/** Totals for the session so far. What an agent does not report is absent, never zero. */
export interface Usage {
  readonly tokens?: number;
  readonly costUsd?: number;
}

export type AgentUpdate = AgentEvent | { readonly type: 'usage'; readonly usage: Usage };

/** The session, as its driver sees it. */
export interface DriverHost {
  report(update: AgentUpdate): void;
  /** The gate. Asking twice about one call id makes one hold. `withdrawn` takes the call back. */
  ask(call: Call, withdrawn?: AbortSignal): Promise<Verdict>;
  /** The agent exited (`crashed`) or broke the protocol after it was ready. Called at most once. */
  lost(cause: string, crashed?: boolean): void;
}

export interface Launch {
  readonly session: string;
  readonly cwd: string;
  /** Flotilla's `/mcp` and this session's bearer token for it. Absent while no port is open. */
  readonly tools?: { readonly url: string; readonly token: string };
  /** From an earlier {@link Ready}: restore that conversation instead of opening a new one. */
  readonly conversation?: string;
}

export interface Ready {
  /** The agent's own name for this conversation, if it can restore one. */
  readonly conversation?: string;
  readonly gate: GateLevel;
  /** A sentence on what the gate does not stop, or on why it is weaker than usual. */
  readonly gateNote?: string;
  /** Which account pays, in words. */
  readonly payer?: string;
}

/** What an agent said of itself as it started. */
export interface Introduction {
  readonly version?: string;
  readonly capabilities: readonly string[];
  /** The values that each of its options can take. */
  readonly options: readonly { readonly id: string; readonly values: readonly string[] }[];
}

/** One running agent. Errors carry a message that names the cause and is fit for the person. */
export interface Driver {
  readonly ready: Promise<Ready>;
  /** Known once it is ready. */
  readonly introduction?: Introduction;
  /** Runs one turn. Rejects if the turn failed; the agent may still take another. */
  prompt(text: string): Promise<'completed' | 'cancelled'>;
  /** The commands that finished shell calls have left running. */
  background(): Promise<string[]>;
  /** Resolves once the agent and all that it started are gone. Valid at any time; never rejects. */
  stop(): Promise<void>;
}

/** Never throws: a failure to start rejects `ready`. */
export type StartDriver = (launch: Launch, host: DriverHost) => Driver;

/** What `prompt` rejects with when the model's provider asks for a break. */
export class RateLimited extends Error {
  override readonly name = 'RateLimited';
  readonly retryAfterSecs?: number;

  constructor(message: string, retryAfterSecs?: number) {
    super(message);
    this.retryAfterSecs = retryAfterSecs;
  }
}
