import { basename } from 'node:path';
import type { Menu } from 'electron';
import type { ElectronApplication } from 'playwright';
import { vi } from 'vitest';
import { PATIENCE, type DesktopSession } from './desktop-session.ts';

interface Item {
  label: string;
  enabled: boolean;
  submenu: Item[];
}

/** Set by desktop-tray-spy.cts. */
declare const shownInTray: { icon: string; menus: Menu[] };

const ICON_POSITION = ['14', '13'];

/** The app's real tray icon, worked with the X server's mouse and keyboard. */
export function trayOf(app: ElectronApplication, desktop: DesktopSession) {
  const menu = () =>
    app.evaluate(() => {
      const read = (menu?: Pick<Menu, 'items'>): Item[] =>
        (menu?.items ?? [])
          .filter(({ type }) => type !== 'separator')
          .map(({ label, enabled, submenu }) => ({ label, enabled, submenu: read(submenu) }));
      return read(shownInTray.menus.at(-1));
    });

  return {
    menu,
    icon: async () => basename(await app.evaluate(() => shownInTray.icon), '.png'),
    menusBuilt: () => app.evaluate(() => shownInTray.menus.length),
    /** Opens the menu and picks an item by the start of each label, once it is on offer. */
    async choose(...path: string[]) {
      const keys = await vi.waitFor(async () => keysTo(path, await menu()), PATIENCE);
      await desktop.xdotool('mousemove', ...ICON_POSITION, 'click', '3');
      await desktop.findWindow('--name', '^electron$');
      await desktop.xdotool('key', 'Home', ...keys);
    },
  };
}

function keysTo([label = '', ...rest]: string[], items: Item[]): string[] {
  const offered = items.filter(({ enabled }) => enabled);
  const index = offered.findIndex((item) => item.label.startsWith(label));
  const item = offered[index];
  if (!item) throw new Error(`"${label}" is not among ${offered.map((i) => i.label).join(', ')}`);
  const onwards = rest.length > 0 ? ['Right', ...keysTo(rest, item.submenu)] : ['Return'];
  return [...Array<string>(index).fill('Down'), ...onwards];
}
