import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/refusal.ts';
import type { Driver, DriverHost, Launch, Ready, StartDriver } from './driver.ts';

export interface ProcessOwner extends DriverHost {
  prepare(stopped: AbortSignal): Promise<Launch>;
  ready(ready: Ready): void;
}

/** One try at running the agent. Once it is replaced, nothing that it says is heard. */
interface Run {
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
  #run?: Run;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(clock: Clock, start: StartDriver, owner: ProcessOwner) {
    this.#clock = clock;
    this.#start = start;
    this.#owner = owner;
  }

  launch(): void {
    this.#run = { stopped: new AbortController() };
    void this.#bringUp(this.#run);
  }

  relaunch(afterSecs: number): void {
    void this.stop();
    const timer = this.#clock.after(afterSecs * 1000, () => this.launch());
    this.#run = { stopped: new AbortController(), timer };
  }

  /** Aborts when the agent of this moment is stopped or replaced. */
  get stopped(): AbortSignal {
    return this.#run?.stopped.signal ?? AbortSignal.abort();
  }

  async prompt(text: string): Promise<'completed' | 'cancelled'> {
    return (await this.#run?.driver?.prompt(text)) ?? 'cancelled';
  }

  async background(): Promise<string[]> {
    return (await this.#run?.driver?.background()) ?? [];
  }

  async stop(): Promise<void> {
    const run = this.#run;
    this.#run = undefined;
    run?.timer?.[Symbol.dispose]();
    run?.stopped.abort();
    this.#stopped = Promise.allSettled([this.#stopped, run?.preparing, run?.driver?.stop()]);
    await this.#stopped;
  }

  async #bringUp(run: Run): Promise<void> {
    const owner = this.#owner;
    const current = (): boolean => this.#run === run;
    const lost = (cause: string, crashed?: boolean): void => {
      if (current()) owner.lost(cause, crashed);
    };
    try {
      run.preparing = owner.prepare(run.stopped.signal);
      const [launch] = await Promise.all([run.preparing, this.#stopped]);
      if (!current()) return;
      run.driver = this.#start(launch, {
        report: (update) => {
          if (current()) owner.report(update);
        },
        ask: (call, withdrawn) =>
          current() ? owner.ask(call, withdrawn) : Promise.resolve({ decision: 'cancelled' }),
        lost,
      });
      const ready = await run.driver.ready;
      if (current()) owner.ready(ready);
    } catch (error) {
      lost(messageOf(error), true);
    }
  }
}
