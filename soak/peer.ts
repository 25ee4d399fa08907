import { setTimeout as sleep } from 'node:timers/promises';
import { DialIn, registration, type Credentials } from '../tests/support/dial-in.ts';
import type { Life, Machine } from './machine.ts';
import { Violation, type Report } from './report.ts';

const HEARTBEAT_MS = 500;
const REDIAL_MS = 200;
const CAPACITY = 16;

export interface Line {
  readonly client: DialIn;
  readonly life: Life;
}

/** Runs for as long as the connection lasts, and may end by the error that its closing causes. */
export type Conduct = (client: DialIn) => Promise<void>;

/** A dial-in agent that dials again whenever it loses its connection. */
export class Peer implements AsyncDisposable {
  readonly #machine: Machine;
  readonly #credentials: Credentials;
  readonly #dialling: Promise<void>;
  #line?: Line;
  #leaving = false;

  constructor(machine: Machine, credentials: Credentials, conduct: Conduct, report: Report) {
    this.#machine = machine;
    this.#credentials = credentials;
    this.#dialling = this.#keepDialling(conduct, report).catch(report.fail);
  }

  get line(): Line | undefined {
    return this.#line;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#leaving = true;
    this.#line?.client.socket.terminate();
    await this.#dialling;
  }

  async #keepDialling(conduct: Conduct, report: Report): Promise<void> {
    while (!this.#leaving) {
      await this.#stayOn(await this.#machine.life(), conduct).catch((error: unknown) => {
        if (error instanceof Violation) report.fail(error);
      });
      this.#line = undefined;
      await sleep(REDIAL_MS);
    }
  }

  async #stayOn(life: Life, conduct: Conduct): Promise<void> {
    using client = await DialIn.connect(life.url, this.#credentials.key);
    const hello = registration(this.#credentials, { max_delegated_sessions: CAPACITY });
    if ((await client.call('cp/register', hello)).error || this.#leaving) return;
    using _heartbeat = setInterval(() => {
      // An agent that has stalled sends nothing either.
      if (!client.socket.isPaused) tell(client, 'cp/heartbeat', hello);
    }, HEARTBEAT_MS);
    this.#line = { client, life };
    await conduct(client);
  }
}

/** Sends a request whose reply does not matter. */
export function tell(client: DialIn, method: string, params: object): void {
  client.call(method, params).catch(() => undefined);
}
