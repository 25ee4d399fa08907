import { powerSaveBlocker } from 'electron';
import type { Options } from '../api/desktop.ts';
import type { Status } from '../api/views.ts';
import type { Home } from '../base/home.ts';
import type { Preferences } from './preferences.ts';
import { setStartAtLogin, startsAtLogin } from './start-at-login.ts';

/** The person's options, and the hold on sleep that one of them asks for. */
export class DesktopOptions implements Disposable {
  readonly #home: Home;
  readonly #preferences: Preferences;
  #working = false;
  #blocker?: number;

  constructor(home: Home, preferences: Preferences) {
    this.#home = home;
    this.#preferences = preferences;
  }

  get #stayAwake(): boolean {
    return this.#preferences.value.stayAwake === true;
  }

  read(): Options {
    return { startAtLogin: startsAtLogin(), stayAwake: this.#stayAwake };
  }

  async change({ startAtLogin, stayAwake }: Partial<Options>): Promise<void> {
    if (startAtLogin !== undefined) await setStartAtLogin(this.#home, startAtLogin);
    if (stayAwake === undefined) return;
    await this.#preferences.update((known) => ({ ...known, stayAwake }));
    this.#holdSleep(stayAwake && this.#working);
  }

  follow({ liveWork, activity }: Status): void {
    this.#working = liveWork > 0 && activity !== 'paused';
    this.#holdSleep(this.#stayAwake && this.#working);
  }

  [Symbol.dispose](): void {
    this.#holdSleep(false);
  }

  #holdSleep(hold: boolean): void {
    if (hold) {
      this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker);
      this.#blocker = undefined;
    }
  }
}
