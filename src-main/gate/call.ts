export const CALL_KINDS = ['read', 'edit', 'shell', 'fetch', 'delegate', 'think', 'other'] as const;
/** `think` touches nothing by itself: a plan, a model call, or the shell around a subagent. */
export type CallKind = (typeof CALL_KINDS)[number];

export interface FileDiff {
  readonly path: string;
  /** Absent for a new file. */
  readonly before?: string;
  readonly after: string;
}

/** One tool call, in the same terms for every kind of agent. */
export interface Call {
  /** Unique within its session. */
  readonly id: string;
  readonly kind: CallKind;
  readonly title: string;
  /** The whole command of a shell call. */
  readonly command?: string;
  /** Its shell is no POSIX one, or it sets variables, so its command cannot be judged by its words. */
  readonly opaque?: true;
  /** The absolute paths that it names. */
  readonly paths: readonly string[];
  readonly diffs: readonly FileDiff[];
  /** Its name on Flotilla's own `/mcp`, if that is what it calls. */
  readonly tool?: string;
  /** A denial's note reaches the agent as this call's result, so it needs no follow-up. */
  readonly hearsNote?: boolean;
  /** Of a guest, whose rights are judged where it runs: they say that the person must allow it. */
  readonly wantsApproval?: boolean;
  /** The tool's arguments as JSON, where the agent sent them. */
  readonly input?: string;
}

/** `cancelled` means that the turn is over: nobody judged the call. */
export type Verdict =
  | { readonly decision: 'allow' }
  | { readonly decision: 'deny'; readonly note: string }
  | { readonly decision: 'cancelled' };

/** What an agent is told of a call that was denied. */
export function denialOf({ note }: Extract<Verdict, { decision: 'deny' }>): string {
  return `The call was denied. ${note}`.trim();
}

export const APPROVALS = ['read-only', 'ask', 'edits', 'full'] as const;
/** An agent's rights, from least to most. */
export type Approval = (typeof APPROVALS)[number];

/** A call that waits at the gate. */
export interface Hold {
  /** Also the id of its Inbox item. */
  readonly id: string;
  readonly delegation: string;
  readonly call: Call;
  /** The person has yet to allow it. Neither a step nor a resume does. */
  readonly needsApproval: boolean;
  /** The agent's own rights, if it is asked only because its parent's are fewer. */
  readonly raises?: Approval;
  /** The id of the breakpoint that it hit. */
  readonly breakpoint?: string;
  /** What allowing it for good would cover. */
  readonly covers?: string;
  readonly since: number;
  /** When it is denied for want of an answer. Absent under the person's pause. */
  readonly expiresAt?: number;
}
