import { isDeepStrictEqual } from 'node:util';
import { Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import type { ApiClient } from '../api/index.ts';
import type { Activity } from '../api/views.ts';
import { resourcePath } from '../base/programs.ts';
import type { Commander } from './commander.ts';
import { reportFailure } from './dialogs.ts';
import type { Glance } from './follow.ts';
import { ACTIVITY_LABELS, trayMenu, type TrayAction, type TrayItem } from './tray-menu.ts';
import type { MainWindow } from './window.ts';

export class FleetTray implements Disposable {
  readonly #tray = new Tray(iconFor('idle'));
  readonly #operator: ApiClient;
  readonly #window: MainWindow;
  readonly #commander: Commander;
  #activity?: Activity;
  #items: readonly TrayItem[] = [];

  constructor(operator: ApiClient, window: MainWindow, commander: Commander) {
    this.#commander = commander;
    this.#operator = operator;
    this.#window = window;
    // On macOS a click opens the menu instead.
    if (process.platform !== 'darwin') {
      this.#tray.on('click', () => {
        window.show();
      });
    }
  }

  /** Touches only what changed: replacing a menu closes it under the person's hand. */
  show({ status, sessions, inbox }: Glance): void {
    if (status.activity !== this.#activity) {
      this.#activity = status.activity;
      this.#tray.setImage(iconFor(status.activity));
      this.#tray.setToolTip(`Flotilla: ${ACTIVITY_LABELS[status.activity]}`);
    }
    const items = trayMenu(status, sessions, inbox);
    if (!isDeepStrictEqual(items, this.#items)) {
      this.#items = items;
      this.#tray.setContextMenu(Menu.buildFromTemplate(items.map((item) => this.#native(item))));
    }
  }

  [Symbol.dispose](): void {
    this.#tray.destroy();
  }

  #native(item: TrayItem): MenuItemConstructorOptions {
    if (item === 'separator') return { type: 'separator' };
    if ('submenu' in item) {
      return { label: item.label, submenu: item.submenu.map((child) => this.#native(child)) };
    }
    const { label, action, enabled = true } = item;
    const click = (): void => {
      this.#perform(action).catch((error: unknown) => reportFailure(`${label} failed`, error));
    };
    return { label, enabled, click };
  }

  async #perform(action: TrayAction): Promise<void> {
    if ('session' in action) await this.#operator.sessions[action.do]({ id: action.session });
    else if (action.do === 'open') this.#window.show(action.route);
    else await this.#commander.run(action.do);
  }
}

function iconFor(activity: Activity): string {
  // macOS tints an image with this ending to suit the menu bar.
  const ending = process.platform === 'darwin' ? 'Template' : '';
  return resourcePath('icons', `tray-${activity}${ending}.png`);
}
