import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/refusal.ts';
import type { Driver, DriverHost, Launch, Ready, StartDriver } from './driver.ts';

export interface ProcessOwner extends DriverHost {
  prepare(): Promise<Launch>;
  ready(ready: Ready): void;
}

/** One try at running the agent. Once it is replaced, nothing that it says is heard. */
interface Run {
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
    this.#run = {};
    void this.#bringUp(this.#run);
  }

  relaunch(afterSecs: number): void {
    void this.stop();
    this.#run = { timer: this.#clock.after(afterSecs * 1000, () => this.launch()) };
  }

  /** Resolves to nothing if the agent was lost or stopped meanwhile. */
  async prompt(text: string): Promise<'completed' | 'cancelled' | undefined> {
    const run = this.#run;
    try {
      const ending = await run?.driver?.prompt(text);
      return this.#run === run ? ending : undefined;
    } catch (error) {
      if (this.#run === run) throw error;
      return undefined;
    }
  }

  async background(): Promise<string[]> {
    return (await this.#run?.driver?.background()) ?? [];
  }

  async stop(): Promise<void> {
    const run = this.#run;
    this.#run = undefined;
    run?.timer?.[Symbol.dispose]();
    this.#stopped = Promise.all([this.#stopped, run?.driver?.stop()]);
    await this.#stopped;
  }

  async #bringUp(run: Run): Promise<void> {
    const owner = this.#owner;
    const current = (): boolean => this.#run === run;
    const lost = (cause: string, crashed?: boolean): void => {
      if (current()) owner.lost(cause, crashed);
    };
    try {
      const [launch] = await Promise.all([owner.prepare(), this.#stopped]);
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
