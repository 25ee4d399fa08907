import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import type { StartFleet } from '../api/fleet.ts';
import { homeFrom, type Home } from '../base/home.ts';
import { onStopSignal } from '../base/signals.ts';
import { APP_ID } from './app-id.ts';
import { cacheCompiledCode } from './compile-cache.ts';
import { reportFailure } from './dialogs.ts';
import { confinePages } from './page.ts';

const CANNOT_RUN = 'Flotilla cannot run';

export function runDesktop(startFleet: StartFleet): void {
  const home = homeFrom(process.env);
  try {
    mkdirSync(home.desktop, { recursive: true, mode: 0o700 });
  } catch (error) {
    void app
      .whenReady()
      .then(() => reportFailure(CANNOT_RUN, error))
      .then(() => {
        app.exit(1);
      });
    return;
  }
  // Electron allows one instance per profile, and so one per home.
  app.setPath('userData', home.desktop);
  if (!app.requestSingleInstanceLock()) {
    console.error(`Flotilla is already running in ${home.root}. Showing its window.`);
    app.exit();
    return;
  }
  // Windows shows notifications only under the id of the installer's shortcut, or of a program.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  confinePages();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  // With a listener, Electron outlives its last window.
  app.on('window-all-closed', () => undefined);
  void app.whenReady().then(() => run(home, startFleet));
}

async function run(home: Home, startFleet: StartFleet): Promise<void> {
  const quitting = new AbortController();
  // Not before Electron is ready: until then it replaces signal handlers with its own.
  onStopSignal(() => {
    quitting.abort();
  });
  try {
    const installation = `${app.getVersion()} ${import.meta.url}`;
    void cacheCompiledCode(join(home.desktop, 'compiled'), installation);
    const { host } = await import('./host.ts');
    await host(home, startFleet, quitting);
    flushCompileCache(); // Electron exits without running Node's own handler for this.
    app.exit();
  } catch (error) {
    const dismissed = reportFailure(CANNOT_RUN, error);
    if (!quitting.signal.aborted) await Promise.race([dismissed, once(quitting.signal, 'abort')]);
    app.exit(1);
  }
}
