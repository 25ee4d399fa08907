import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Mask } from '../base/mask.ts';
import type { TranscriptEvent } from './transcript.ts';

/** Models stream a few letters at a time; this is how long they are gathered into one entry. */
const GATHER_MS = 50;

type Text = Extract<TranscriptEvent, { type: 'text' }>;

export interface ScribeParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
}

/** Writes one session's transcript, with secrets masked even where a chunk splits them. */
export class Scribe implements Disposable {
  /** The turn that entries belong to. */
  delegation?: string;
  readonly #parts: ScribeParts;
  readonly #session: { readonly id: string; readonly namespace: string };
  #seq: number;
  #gathered?: Text;
  #timer?: Disposable;

  constructor(parts: ScribeParts, session: { id: string; namespace: string }, lastSeq = 0) {
    this.#parts = parts;
    this.#session = session;
    this.#seq = lastSeq;
  }

  write(event: TranscriptEvent): void {
    if (event.type === 'text' && event.role === this.#gathered?.role) {
      this.#gathered = { ...event, text: this.#gathered.text + event.text };
    } else {
      this.flush();
      if (event.type === 'text') this.#gathered = event;
      else this.#announce(event);
    }
    if (this.#gathered) this.#timer ??= this.#parts.clock.after(GATHER_MS, () => this.#flushSafe());
  }

  notice(text: string): void {
    this.write({ type: 'notice', text });
  }

  flush(): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = undefined;
    if (this.#gathered?.text) this.#announce(this.#gathered);
    this.#gathered = undefined;
  }

  [Symbol.dispose](): void {
    this.flush();
  }

  #flushSafe(): void {
    this.#timer = undefined;
    if (!this.#gathered) return;
    const { safe, rest } = this.#parts.mask.chunk(this.#gathered.text);
    if (safe !== '') this.#announce({ ...this.#gathered, text: safe });
    this.#gathered = { ...this.#gathered, text: rest };
  }

  #announce(event: TranscriptEvent): void {
    const { bus, clock, mask } = this.#parts;
    const entry = {
      session: this.#session.id,
      delegation: this.delegation,
      seq: ++this.#seq,
      at: clock.now(),
      event: mask.data(event),
    };
    bus.emit('session.transcribed', { namespace: this.#session.namespace, entry });
  }
}
