import type { Delegation } from '../plane/delegation.ts';
import type { AgentUpdate } from './driver.ts';

export const MAX_ANSWER_CHARS = 16 * 1024 * 1024;

/** One delegation in a session, and the answer that builds up for it. */
export class Turn {
  readonly delegation: Delegation;
  #answer = '';
  #afterCall = false;

  constructor(delegation: Delegation) {
    this.delegation = delegation;
  }

  /** All that the agent said, with a paragraph break where it stopped for a call. */
  get answer(): string {
    return this.#answer;
  }

  hear(update: AgentUpdate): void {
    if (update.type === 'call') this.breakParagraph();
    if (update.type !== 'text' || update.role !== 'message') return;
    this.#answer += this.#afterCall ? `\n\n${update.text}` : update.text;
    this.#afterCall = false;
  }

  breakParagraph(): void {
    this.#afterCall = this.#answer !== '';
  }
}
