import { Notification } from 'electron';
import { systemClock } from '../base/clock.ts';
import { resourcePath } from '../base/programs.ts';
import { Announcer } from './announcer.ts';
import type { Glance } from './follow.ts';
import { needsOf, outcomesOf } from './news.ts';
import type { MainWindow } from './window.ts';

const QUIET_AFTER_NEED_MS = 5000;
const QUIET_AFTER_OUTCOME_MS = 30_000;

/** The desktop's own notifications. Outcomes queue apart, so that they never delay a need. */
export class Notifications implements Disposable {
  readonly #since = systemClock.now();
  readonly #needs: Announcer;
  readonly #outcomes: Announcer;

  constructor(window: MainWindow) {
    this.#needs = announcerFor(window, QUIET_AFTER_NEED_MS);
    this.#outcomes = announcerFor(window, QUIET_AFTER_OUTCOME_MS);
  }

  show({ sessions, inbox }: Glance): void {
    this.#needs.update(needsOf(sessions, inbox));
    this.#outcomes.update(outcomesOf(sessions, inbox, this.#since));
  }

  [Symbol.dispose](): void {
    this.#needs[Symbol.dispose]();
    this.#outcomes[Symbol.dispose]();
  }
}

function announcerFor(window: MainWindow, quietMs: number): Announcer {
  return new Announcer({
    clock: systemClock,
    quietMs,
    isWatching: (routes) => routes.some((route) => window.isShowing(route)),
    notify({ title, body, route }) {
      const notification = new Notification({
        title,
        body,
        icon: resourcePath('icons', 'app.png'),
      });
      notification.on('click', () => window.show(route)).show();
      return { [Symbol.dispose]: () => notification.close() };
    },
  });
}
