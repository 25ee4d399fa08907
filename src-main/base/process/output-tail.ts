import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Mask } from '../mask.ts';

const KEPT_CHARACTERS = 16_000;
const SHOWN_CHARACTERS = 1500;

/** The end of what a process printed, to explain why it failed. */
export class OutputTail {
  /** Resolves when the stream has nothing more to give. */
  readonly complete: Promise<void>;
  readonly #mask: Mask;
  #kept = '';

  constructor(stream: Readable, mask: Mask) {
    this.#mask = mask;
    this.complete = new Promise((resolve) => stream.once('close', resolve));
    stream.setEncoding('utf8').on('data', (text: string) => {
      this.#kept = (this.#kept + text).slice(-KEPT_CHARACTERS);
    });
  }

  /** Masked before it is cut, so that the cut cannot leave half a secret. */
  get text(): string {
    return this.#mask.text(stripVTControlCharacters(this.#kept)).slice(-SHOWN_CHARACTERS).trim();
  }
}
