import { printable } from './printable.ts';
import { age, fit, oneLine } from './words.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\u001b[K';

/** Text that streams to stdout, lines between it, and on a terminal a line of progress below. */
export class Screen implements Disposable {
  /** What the line of progress says. There is none while this is unset. */
  status?: string;
  /** Stdout and stderr are read together, by a person. */
  readonly isTerminal = process.stdout.isTTY && process.stderr.isTTY;
  readonly #began = Date.now();
  readonly #timer?: NodeJS.Timeout;
  #frame = 0;
  #drawn = false;
  #midLine = false;

  constructor() {
    // With stdout in a pipe, the program at its other end may be writing to this terminal.
    if (this.isTerminal && process.env.TERM !== 'dumb') {
      this.#timer = setInterval(() => this.#draw(), FRAME_MS);
    }
  }

  stream(piece: string): void {
    const text = printable(piece);
    if (text === '') return;
    this.#erase();
    process.stdout.write(text);
    this.#midLine = !text.endsWith('\n');
  }

  line(text: string, to: NodeJS.WriteStream = process.stderr): void {
    this.#erase();
    if (to === process.stdout || process.stdout.isTTY) this.endLine();
    to.write(`${printable(text)}\n`);
  }

  endLine(): void {
    if (this.#midLine) this.stream('\n');
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#erase();
    this.endLine();
  }

  #draw(): void {
    if (this.#midLine || this.status === undefined) return;
    const spinner = FRAMES.charAt(this.#frame++ % FRAMES.length);
    const text = `${spinner} ${age(this.#began)} ${oneLine(this.status)}`;
    process.stderr.write(ERASE_LINE + fit(text, process.stderr.columns - 1));
    this.#drawn = true;
  }

  #erase(): void {
    if (this.#drawn) process.stderr.write(ERASE_LINE);
    this.#drawn = false;
  }
}
