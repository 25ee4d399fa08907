import { NO_LIMITS } from '../gate/budget.ts';
import type { Call, Verdict } from '../gate/call.ts';
import type { Member } from '../plane/member.ts';
import type { LocalAgent } from './agent.ts';
import type { AgentUpdate, Driver } from './driver.ts';
import type { Session } from './session.ts';

const APPROVAL_TIMEOUT_SECS = 60 * 60;

export interface GuestTraits {
  /** A sentence on what the gate does not stop. */
  readonly gateNote?: string;
  /** What the agent has left running, which keeps it from being `paused`. */
  readonly background?: Driver['background'];
  /** Resolves once the agent is known to have stopped. Until then the session is still ending. */
  readonly gone?: Promise<void>;
}

/**
 * The session of work that runs elsewhere, as the member's runtime sees it.
 *
 * The runtime opens it in `Runtime.start` with `Sessions.openGuest`, and stays in charge of the
 * work: it reports to the router as it would without a session, and the session ends with the
 * work. When the session is ended first, as by Cancel, the runtime hears `Runtime.abort`.
 */
export class Guest {
  /** For its controls and its rights, such as `checkpoint.gate.paused` and `judge.approval`. */
  readonly session: Session;

  constructor(session: Session) {
    this.session = session;
  }

  /**
   * The gate: pauses, steps, breakpoints, the tree's limits, and the Inbox if `call.wantsApproval`.
   * A call that passes counts as acting until it is reported with a later status than `running`.
   */
  async ask(call: Call, withdrawn?: AbortSignal): Promise<Verdict> {
    const { turn, open, checkpoint } = this.session;
    return turn && open ? checkpoint.ask(turn.id, call, withdrawn) : { decision: 'cancelled' };
  }

  /** Adds to the transcript. Text is only shown: the result is what the router is told. */
  report(update: AgentUpdate): void {
    if (this.session.open) this.session.hear(update);
  }

  /** Before the report to the router, since those who follow the work stop at its outcome. */
  finish(result?: string): void {
    this.session.flush();
    if (result) this.report({ type: 'text', role: 'message', text: result });
  }
}

export function guestDefinition(
  { namespace, name, gate }: Member,
  { gateNote, gone, background = () => Promise.resolve([]) }: GuestTraits,
): LocalAgent {
  return {
    guest: true,
    namespace,
    name,
    gate,
    approval: 'full',
    limits: NO_LIMITS,
    approvalTimeoutSecs: APPROVAL_TIMEOUT_SECS,
    // Its runtime knows whether it is still there.
    silenceTimeoutSecs: Infinity,
    recovery: { tries: 0, backoffSecs: [] },
    mcpServers: [],
    maxListedTools: 0,
    startsPaused: false,
    start: (): Driver => {
      const turn = Promise.withResolvers<'cancelled'>();
      return {
        ready: Promise.resolve({ gate, gateNote }),
        prompt: () => turn.promise,
        background,
        stop: async () => {
          turn.resolve('cancelled');
          await gone;
        },
      };
    },
  };
}
