import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import { newId } from '../base/ids.ts';

export interface Answer {
  readonly decision: 'allow' | 'deny';
  readonly note?: string;
}

/** Something other than a call that waits for the person. */
export interface Question {
  readonly id: string;
  /** For `input`, the answer's note is the reply to an agent. */
  readonly kind:
    'input' | 'limit' | 'delegation' | 'interrupted' | 'consent' | 'result' | 'stopped';
  readonly title: string;
  readonly detail: string;
  /** What each answer does, as a button's label. */
  readonly choices: Readonly<Record<Answer['decision'], string>>;
  readonly session?: string;
  readonly agent?: string;
  readonly since: number;
  /** When it is denied for want of an answer. */
  readonly expiresAt?: number;
}

export const EXPIRED: Answer = { decision: 'deny', note: 'Nobody answered in time.' };

type OnAnswer = (answer: Answer) => void | Promise<void>;

/** The open questions. With the calls that need approval, they make up the Inbox. */
export class Questions implements Disposable {
  readonly #bus: Bus;
  readonly #clock: Clock;
  readonly #open = new Map<
    string,
    { question: Question; onAnswer: OnAnswer; timer?: Disposable }
  >();

  constructor(bus: Bus, clock: Clock) {
    this.#bus = bus;
    this.#clock = clock;
  }

  list(): Question[] {
    return [...this.#open.values()].map(({ question }) => question);
  }

  /** Disposing of the result withdraws the question. */
  ask(
    wording: Omit<Question, 'id' | 'since' | 'expiresAt'>,
    onAnswer: OnAnswer,
    expiresInSecs?: number,
  ): Disposable {
    const [id, since] = [newId(), this.#clock.now()];
    const lasts = expiresInSecs === undefined ? undefined : expiresInSecs * 1000;
    const question = { ...wording, id, since, expiresAt: lasts && since + lasts };
    const timer = lasts ? this.#clock.after(lasts, () => void this.answer(id, EXPIRED)) : undefined;
    this.#open.set(id, { question, onAnswer, timer });
    this.#bus.emit('questions.changed', undefined);
    return { [Symbol.dispose]: () => this.#close(id) };
  }

  /** False if there is no such question. One whose answer could not be carried out stays open. */
  async answer(id: string, answer: Answer): Promise<boolean> {
    const open = this.#open.get(id);
    if (!open) return false;
    this.#open.delete(id);
    try {
      await open.onAnswer(answer);
    } finally {
      this.#open.set(id, open);
    }
    this.#close(id);
    return true;
  }

  withdraw(chosen: (question: Question) => boolean): void {
    for (const { id } of this.list().filter(chosen)) this.#close(id);
  }

  [Symbol.dispose](): void {
    this.withdraw(() => true);
  }

  #close(id: string): void {
    this.#open.get(id)?.timer?.[Symbol.dispose]();
    if (this.#open.delete(id)) this.#bus.emit('questions.changed', undefined);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'questions.changed': undefined;
  }
}
