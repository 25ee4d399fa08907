import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { MENU_ENTRY } from '../../scripts/packaging/deb.ts';
import { PATIENCE, type DesktopSession } from '../support/desktop-session.ts';
import { until } from '../support/until.ts';
import type { Running } from './running.ts';

/** Node's inspector is fused off, so Playwright gets the page alone, through Chromium's. */
export const WITH_DEVTOOLS = '--remote-debugging-port=0';
const PANEL_HEIGHT = 26;
const MENU_HEIGHTS = [100, 400] as const;

/** What a click in the desktop's menu runs. */
export function menuCommand() {
  return /^Exec=(.+)$/m.exec(readFileSync(MENU_ENTRY, 'utf8'))![1]!;
}

export async function pageOf({ printed }: Running) {
  const address = /DevTools listening on (\S+)/.exec(printed())![1]!;
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = await until(() => Promise.resolve(context!.pages()[0]), PATIENCE);
  page.setDefaultTimeout(PATIENCE.timeout);
  return page;
}

/** Opens the tray's menu with the mouse, and types into it. Nothing here can read its labels. */
export async function typeInTray({ xdotool }: DesktopSession, ...keys: string[]) {
  const heights = async () => {
    const search = ['search', '--onlyvisible', '--name', '^flotilla$', 'getwindowgeometry', '%@'];
    const shown = await xdotool(...search).catch(() => '');
    return [...shown.matchAll(/Geometry: \d+x(\d+)/g)].map(([, height]) => Number(height));
  };
  const [least, most] = MENU_HEIGHTS;
  const isOpen = async () => (await heights()).some((height) => height > least && height < most);
  await until(async () => (await heights()).some((height) => height <= PANEL_HEIGHT), PATIENCE);
  await xdotool('mousemove', '14', '13', 'click', '3');
  await until(isOpen, PATIENCE);
  await xdotool('key', ...keys, 'Return');
  await until(async () => !(await isOpen()), PATIENCE);
}
