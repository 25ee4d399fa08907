import { Notification } from 'electron';
import { systemClock } from '../base/clock.ts';
import { resourcePath } from '../base/programs.ts';
import { Announcer } from './announcer.ts';
import type { MainWindow } from './window.ts';

/** An announcer that speaks through the desktop's own notifications. */
export function desktopAnnouncer(window: MainWindow): Announcer {
  return new Announcer({
    clock: systemClock,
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
