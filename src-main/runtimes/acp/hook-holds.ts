import type { Clock } from '../../base/clock.ts';
import { denialOf, type Call, type Verdict } from '../../gate/call.ts';
import type { HookMessage } from './inside/ask-gate.ts';
import type { HookDialect } from './presets/preset.ts';
import type { Reporter } from './reporter.ts';

const TURN_OVER = 'The turn is over. This call did not run.';

interface Held {
  readonly call: Call;
  /** Its tool and arguments, by which it is known when the agent makes it again. */
  readonly key: string;
  readonly verdict: Promise<Verdict>;
  /** The agent has been told that it is allowed. */
  invited?: boolean;
}

export interface HookHoldsParts {
  readonly clock: Clock;
  readonly reporter: Reporter;
  readonly dialect: HookDialect;
  cancelPrompt(): void;
}

/**
 * The calls that wait in a hook. An agent waits only so long, so a longer hold is parked: the
 * prompt is cancelled, the call keeps its place at the gate, and its verdict prompts the agent again.
 */
export class HookHolds {
  readonly #parts: HookHoldsParts;
  readonly #waiting = new Set<Held>();
  readonly #parked = new Set<Held>();
  /** From here on no hook of this prompt is allowed: some agents would run it after a cancel. */
  #cut = Promise.withResolvers<undefined>();
  /** The present prompt has ended. A parked hook is answered only then, so that no call follows it. */
  #over = Promise.withResolvers<undefined>();

  constructor(parts: HookHoldsParts) {
    this.#parts = parts;
  }

  /** Resolves to why the call must not run, or to nothing if it may. */
  async hold(
    message: Extract<HookMessage, { type: 'call' }>,
    hungUp: Promise<undefined>,
  ): Promise<string | undefined> {
    const { clock, dialect } = this.#parts;
    const [cut, over] = [this.#cut, this.#over];
    const held = this.#heldFor(message);
    this.#waiting.add(held);
    const impatient = Promise.withResolvers<undefined>();
    const seconds = dialect.patienceSecs?.(message.id);
    using _timer = seconds
      ? clock.after(seconds * 1000, () => impatient.resolve(undefined))
      : undefined;
    const verdict = await Promise.race([cut.promise, hungUp, impatient.promise, held.verdict]);
    if (verdict) this.#waiting.delete(held);
    if (verdict?.decision === 'allow') return undefined;
    if (verdict) return verdict.decision === 'deny' ? denialOf(verdict) : TURN_OVER;

    if (this.#waiting.has(held)) {
      this.#parkAll();
      this.#parts.cancelPrompt();
    }
    await over.promise;
    return TURN_OVER;
  }

  /** Call when a prompt has ended. If calls are parked, waits for a verdict and gives the next prompt. */
  async nextPrompt(): Promise<string | undefined> {
    this.#endPrompt();
    this.#forgetInvited();
    try {
      if (this.#parked.size === 0) return undefined;
      const [held, verdict] = await Promise.race(
        this.#parked.values().map(async (held) => [held, await held.verdict] as const),
      );
      const what = `Your call "${held.call.title}" waited for the person and did not run.`;
      if (verdict.decision === 'allow') {
        held.invited = true;
        return `${what} It is now allowed. Make the same call again, unchanged, and carry on. Do not repeat the calls before it.`;
      }
      this.#parked.delete(held);
      return verdict.decision === 'deny'
        ? `${what} It was denied. Carry on without it.`
        : undefined;
    } finally {
      this.#cut = Promise.withResolvers();
    }
  }

  /** The prompt failed, so nothing that it held may run, now or in a later turn. */
  abandon(): void {
    this.#endPrompt();
    this.#cut = Promise.withResolvers();
    this.#forgetInvited();
    this.#parked.clear();
  }

  #parkAll(): void {
    for (const held of this.#waiting) this.#parked.add(held);
    this.#waiting.clear();
    this.#cut.resolve(undefined);
  }

  #endPrompt(): void {
    this.#parkAll();
    this.#over.resolve(undefined);
    this.#over = Promise.withResolvers();
  }

  #heldFor({ id, name, input }: Extract<HookMessage, { type: 'call' }>): Held {
    const { reporter, dialect } = this.#parts;
    const key = JSON.stringify([name, input]);
    const parked = this.#parked.values().find((held) => held.key === key);
    if (parked) {
      this.#parked.delete(parked);
      reporter.calls.madeAgain(parked.call.id, id);
      return { ...parked, invited: false };
    }
    this.#forgetInvited();
    const { toolPrefix: prefix } = dialect;
    const usual =
      prefix && name.startsWith(prefix) ? `mcp__flotilla__${name.slice(prefix.length)}` : name;
    const call = reporter.calls.hooked(id, { name: usual, input });
    return { call, key, verdict: reporter.judge(id) };
  }

  /** The agent has gone on to something else, so what was allowed is no longer about to run. */
  #forgetInvited(): void {
    for (const held of this.#parked) {
      if (!held.invited) continue;
      this.#parked.delete(held);
      this.#parts.reporter.calls.dropped(held.call.id);
    }
  }
}
