import { basename } from 'node:path';
import type { Menu } from 'electron';
import type { ElectronApplication } from 'playwright';
import { vi } from 'vitest';
import { PATIENCE, type DesktopSession } from './desktop-session.ts';
import { until } from './until.ts';

interface Item {
  label: string;
  enabled: boolean;
  submenu: Item[];
}

/** Set by desktop-tray-spy.cts. */
declare const shownInTray: { icon: string; menus: Menu[] };

const ICON_POSITION = ['14', '13'];
const FAR_CORNER = ['1599', '999'];
const PANEL_HEIGHT = 26;
const MIN_MENU_HEIGHT = 100;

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

  const menusBuilt = (): Promise<number> =>
    app
      .evaluate(() => shownInTray.menus.length)
      .catch((error: unknown) => {
        // While the app starts, V8's inspector now and then loses an answer.
        if (String(error).includes('promise was garbage collected')) return menusBuilt();
        throw error;
      });

  /** The icon, its tooltip and its menu all have one name, and differ only in size. */
  const heights = async () => {
    const search = ['search', '--onlyvisible', '--name', '^electron$'];
    const shown = await desktop.xdotool(...search, 'getwindowgeometry', '%@').catch(() => '');
    return [...shown.matchAll(/Geometry: \d+x(\d+)/g)].map(([, height]) => Number(height));
  };
  const isDocked = async () => (await heights()).some((height) => height <= PANEL_HEIGHT);
  const isOpen = async () => (await heights()).some((height) => height >= MIN_MENU_HEIGHT);

  /** False if the menu was rebuilt while it opened, and so the keys may no longer fit. */
  const tryToChoose = async (path: string[]) => {
    const { built, keys } = await vi.waitFor(
      async () => ({ built: await menusBuilt(), keys: keysTo(path, await menu()) }),
      PATIENCE,
    );
    await desktop.xdotool('mousemove', ...ICON_POSITION, 'click', '3');
    const isStale = async () => (await menusBuilt()) !== built;
    await until(async () => (await isOpen()) || isStale(), PATIENCE);
    const fits = !(await isStale());
    // A pointer over the menu selects what is under it, and a menu just opened may miss a key.
    await desktop.xdotool('mousemove', ...FAR_CORNER, 'key', 'Home');
    await desktop.xdotool('key', ...(fits ? ['Home', ...keys] : ['Escape']));
    if (fits) await until(async () => !(await isOpen()), PATIENCE);
    return fits;
  };

  return {
    menu,
    menusBuilt,
    icon: async () => basename(await app.evaluate(() => shownInTray.icon), '.png'),
    /** Opens the menu and picks an item by the start of each label, once it is on offer. */
    async choose(...path: string[]) {
      await until(isDocked, PATIENCE);
      await until(() => tryToChoose(path), PATIENCE);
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
