import { sleep, type Clock } from '../base/clock.ts';
import { messageOf } from '../base/refusal.ts';
import type { Delegation, Report } from '../plane/delegation.ts';
import type { AgentProcess } from './agent-process.ts';
import { RateLimited, type AgentUpdate } from './driver.ts';
import type { Scribe } from './scribe.ts';
import type { Session } from './session.ts';
import { Timekeeper } from './timekeeper.ts';

const MAX_ANSWER_CHARS = 16 * 1024 * 1024;
/** For a provider that does not say how long to wait. The last one repeats. */
const RATE_LIMIT_WAITS_SECS = [15, 30, 60, 120, 300, 900];
const MAX_RATE_LIMIT_WAIT_SECS = 24 * 60 * 60;

export interface TurnParts {
  readonly clock: Clock;
  readonly session: Session;
  readonly process: AgentProcess;
  readonly scribe: Scribe;
}

/** One delegation in a session. It may take several prompts, and ends with one answer. */
export class Turn implements Disposable {
  readonly delegation: Delegation;
  readonly time: Timekeeper;
  /** Set while it waits out a rate limit. */
  resumesAt?: number;
  readonly #parts: TurnParts;
  /** All that the agent said, with a paragraph break wherever it stopped in between. */
  #answer = '';
  #interrupted = false;
  #rateLimits = 0;
  /** News that the agent has not reacted to yet, and so may lose in a crash. */
  #unheard: readonly string[] = [];

  constructor(parts: TurnParts, delegation: Delegation) {
    this.#parts = parts;
    this.delegation = delegation;
    const { clock, session } = parts;
    // Over a wire, the budget has become the deadline.
    const overWire = delegation.member?.runtime.needsDeadline;
    this.time = new Timekeeper(clock, session, overWire ? undefined : delegation.brief?.budgetSecs);
  }

  /** Prompts until the agent has nothing more to hear. Gives nothing if it was stopped or lost. */
  async run(text: string): Promise<Report | undefined> {
    const { stopped } = this.#parts.process;
    let report: Report | undefined;
    try {
      report = await this.#converse([text, ...this.#unheard].join('\n\n'), stopped);
    } catch (error) {
      report = { status: 'failed', error: messageOf(error), result: this.#answer || undefined };
    }
    return stopped.aborted ? undefined : report;
  }

  hear(update: AgentUpdate): void {
    this.time.heard();
    if (update.type !== 'usage') this.#unheard = [];
    if (update.type === 'call') this.#interrupted = true;
    if (update.type !== 'text' || update.role !== 'message' || this.#parts.session.agent.guest)
      return;
    this.#answer += this.#interrupted && this.#answer !== '' ? `\n\n${update.text}` : update.text;
    this.#interrupted = false;
    if (this.#answer.length > MAX_ANSWER_CHARS) {
      void this.#parts.session.end(
        'failed',
        `The agent's answer is over ${MAX_ANSWER_CHARS} characters.`,
      );
    }
  }

  [Symbol.dispose](): void {
    this.time[Symbol.dispose]();
  }

  async #converse(first: string, stopped: AbortSignal): Promise<Report> {
    const { session, scribe } = this.#parts;
    const { checkpoint, delegator, agent } = session;
    for (let text = first; ;) {
      const ending = await this.#prompt(text, stopped);
      if (ending instanceof RateLimited) {
        const limited = [...(this.delegation.brief?.handedOverBy ?? []), agent.name];
        if (agent.fallback !== undefined && !limited.includes(agent.fallback)) {
          scribe.notice(`Handing over to ${agent.fallback}. ${ending.message}`);
          return delegator.handOver(agent.fallback, this.delegation.prompt, limited, stopped);
        }
        await this.#waitOut(ending, stopped);
        // The agent may not have kept a prompt that its model refused.
        if (text === first) text = `A rate limit interrupted you. Carry on with this:\n\n${first}`;
        continue;
      }
      const notes = checkpoint
        .takeNotes()
        .map((note) => ({ paragraph: note, told: { text: note } }));
      const news = notes.length > 0 ? notes : await delegator.awaitNews(stopped);
      if (news.length === 0) return { status: ending, result: this.#answer };
      this.#unheard = news.map(({ paragraph }) => paragraph);
      text = this.#unheard.join('\n\n');
      scribe.write({ type: 'prompt', from: 'flotilla', text, told: news.map(({ told }) => told) });
    }
  }

  async #prompt(
    text: string,
    stopped: AbortSignal,
  ): Promise<'completed' | 'cancelled' | RateLimited> {
    const { process, session } = this.#parts;
    this.#interrupted = true;
    try {
      return await process.prompt(text);
    } catch (error) {
      if (error instanceof RateLimited) return error;
      throw error;
    } finally {
      // Whoever stopped the agent settles it, and a new one may have begun by now.
      stopped.throwIfAborted();
      session.checkpoint.settle();
    }
  }

  async #waitOut({ message, retryAfterSecs }: RateLimited, stopped: AbortSignal): Promise<void> {
    const { clock, session, scribe } = this.#parts;
    const usual = RATE_LIMIT_WAITS_SECS[this.#rateLimits++] ?? Math.max(...RATE_LIMIT_WAITS_SECS);
    const seconds = Math.min(Math.max(retryAfterSecs ?? usual, 1), MAX_RATE_LIMIT_WAIT_SECS);
    scribe.notice(`Trying again in ${seconds} s. ${message}`);
    this.resumesAt = clock.now() + seconds * 1000;
    session.changed();
    await sleep(clock, seconds * 1000, stopped);
    this.resumesAt = undefined;
    session.changed();
    stopped.throwIfAborted();
  }
}
