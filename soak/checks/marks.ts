import { statSync } from 'node:fs';
import { demand } from '../report.ts';

const SLOW_CALL_SECS = 0.1;
const BACKGROUND_SECS = 0.25;

/**
 * A file that grows by one byte for each call that ran, beside the most that the gate may have let
 * through. It is judged by counts and by order, never by time, so no delay can fail it.
 */
export class Marks {
  readonly file: string;
  #most = 0;
  #why = 'nothing was allowed';

  constructor(file: string) {
    this.file = file;
  }

  get count(): number {
    return statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** A scripted agent's step, slow enough for a pause or a cancel to find it running. */
  get shellStep(): string {
    return `shell sleep ${SLOW_CALL_SECS}; echo >> ${this.file}`;
  }

  /** It marks after its call has ended, which catches a pause that is shown too soon. */
  get backgroundStep(): string {
    return `shell (sleep ${BACKGROUND_SECS}; echo >> ${this.file}) > /dev/null 2>&1 &`;
  }

  /** A step that marks through the gateway. */
  get toolStep(): string {
    return `tool marker__mark ${JSON.stringify({ file: this.file })}`;
  }

  /** Comes before the request that lets these calls through. */
  allow(calls: number, why: string): void {
    this.check();
    this.#most += calls;
    this.#why = why;
  }

  /** Comes after the answer which says that no calls will run but those `underWay`. */
  close(why: string, underWay = 0): void {
    this.check();
    this.#most = Math.min(this.#most, this.count + underWay);
    this.#why = why;
  }

  check(): void {
    const { count, file } = this;
    const excess = `${count} calls ran where ${this.#most} may, as ${this.#why}: ${file}`;
    demand(count <= this.#most, 'gate', excess);
  }
}
