import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/refusal.ts';
import type { Driver, DriverHost, Launch, Ready, StartDriver } from './driver.ts';

export interface ProcessOwner extends DriverHost {
  prepare(stopped: AbortSignal): Promise<Launch>;
  ready(ready: Ready): void;
}

/** One try at running the agent. Once it is replaced, nothing that it says is heard. */
interface Attempt {
  readonly stopped: AbortController;
  preparing?: Promise<Launch>;
  driver?: Driver;
  timer?: Disposable;
}

/** A session's agent across restarts. A failure to start reaches the owner as `lost`. */
export class AgentProcess {
  readonly #clock: Clock;
  readonly #start: StartDriver;
  readonly #owner: ProcessOwner;
  #attempt?: Attempt;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(clock: Clock, start: StartDriver, owner: ProcessOwner) {
    this.#clock = clock;
    this.#start = start;
    this.#owner = owner;
  }

  launch(): void {
    this.#attempt = { stopped: new AbortController() };
    void this.#bringUp(this.#attempt);
  }

  relaunch(afterSecs: number): void {
    void this.stop();
    const timer = this.#clock.after(afterSecs * 1000, () => this.launch());
    this.#attempt = { stopped: new AbortController(), timer };
  }

  /** Aborts when the agent of this moment is stopped or replaced. */
  get stopped(): AbortSignal {
    return this.#attempt?.stopped.signal ?? AbortSignal.abort();
  }

  async prompt(text: string): Promise<'completed' | 'cancelled'> {
    return (await this.#attempt?.driver?.prompt(text)) ?? 'cancelled';
  }

  async background(): Promise<string[]> {
    return (await this.#attempt?.driver?.background()) ?? [];
  }

  async stop(): Promise<void> {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    attempt?.timer?.[Symbol.dispose]();
    attempt?.stopped.abort();
    this.#stopped = Promise.allSettled([
      this.#stopped,
      attempt?.preparing,
      attempt?.driver?.stop(),
    ]);
    await this.#stopped;
  }

  async #bringUp(attempt: Attempt): Promise<void> {
    const owner = this.#owner;
    const current = (): boolean => this.#attempt === attempt;
    const lost = (cause: string, crashed?: boolean): void => {
      if (current()) owner.lost(cause, crashed);
    };
    try {
      attempt.preparing = owner.prepare(attempt.stopped.signal);
      const [launch] = await Promise.all([attempt.preparing, this.#stopped]);
      if (!current()) return;
      attempt.driver = this.#start(launch, {
        report: (update) => {
          if (current()) owner.report(update);
        },
        ask: (call, withdrawn) =>
          current() ? owner.ask(call, withdrawn) : Promise.resolve({ decision: 'cancelled' }),
        lost,
      });
      const ready = await attempt.driver.ready;
      if (current()) owner.ready(ready);
    } catch (error) {
      lost(messageOf(error), true);
    }
  }
}
