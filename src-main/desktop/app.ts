import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { app, Menu } from 'electron';
import type { Fleet, StartFleet } from '../api/fleet.ts';
import type { ApiClient } from '../api/index.ts';
import { homeFrom, type Home } from '../base/home.ts';
import { onStopSignal } from '../base/signals.ts';
import { parsePort } from '../cli/port.ts';
import { APP_ID } from './app-id.ts';
import { Commander } from './commander.ts';
import { confirmQuit, reportFailure } from './dialogs.ts';
import { follow, type Glance } from './follow.ts';
import { acceptPageConnections } from './ipc.ts';
import { Notifications } from './notifications.ts';
import { DesktopOptions } from './options.ts';
import { confinePages, servePage } from './page.ts';
import { openPreferences, type Preferences } from './preferences.ts';
import { FleetTray } from './tray.ts';
import { MainWindow } from './window.ts';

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
    await host(home, startFleet, quitting);
    app.exit();
  } catch (error) {
    const dismissed = reportFailure(CANNOT_RUN, error);
    if (!quitting.signal.aborted) await Promise.race([dismissed, once(quitting.signal, 'abort')]);
    app.exit(1);
  }
}

/** The app's whole life. On the way out the tray goes, then the window, then the fleet drains. */
async function host(home: Home, startFleet: StartFleet, quitting: AbortController): Promise<void> {
  await using owned = new AsyncDisposableStack();
  const preferences = openPreferences();
  const port = portArgument() ?? preferences.get('port');
  // A turn later, so that the page's process starts while the fleet's code is read.
  const starting = setImmediate().then(() =>
    startFleet({ home, env: process.env, port, allowRemote: false }),
  );
  const started = starting.catch(() => undefined);
  owned.defer(async () => (await started)?.stop());
  askBeforeQuitting(started, quitting);

  servePage();
  const window = owned.use(new MainWindow(preferences));
  const commands = owned.use(new Commander(started, window));
  const options = owned.use(new DesktopOptions(home, preferences));
  acceptPageConnections(started, { commands, options });
  const showWindow = (): void => {
    window.show();
  };
  app.on('second-instance', showWindow).on('activate', showWindow);
  owned.defer(() => void app.off('second-instance', showWindow).off('activate', showWindow));
  showWindow();

  const { operator } = await starting;
  const tray = owned.use(new FleetTray(operator, window, commands));
  const notifications = owned.use(new Notifications(window));
  const show = (glance: Glance): void => {
    tray.show(glance);
    notifications.show(glance);
    options.follow(glance.status);
  };
  await mirror(operator, show, preferences, quitting.signal);
}

/** Shows each change of the fleet, and remembers a port that the person chose. */
async function mirror(
  operator: ApiClient,
  show: (glance: Glance) => void,
  preferences: Preferences,
  signal: AbortSignal,
): Promise<void> {
  let wasTaken = false;
  for await (const glance of follow(operator, signal)) {
    show(glance);
    const { ok, port } = glance.status.listening;
    if (ok && wasTaken) preferences.set('port', port);
    wasTaken = !ok;
  }
}

function askBeforeQuitting(started: Promise<Fleet | undefined>, quitting: AbortController): void {
  let asking = false;
  const ask = async (): Promise<void> => {
    const liveWork = (await (await started)?.operator.status.get())?.liveWork ?? 0;
    if (liveWork === 0 || (await confirmQuit(liveWork))) quitting.abort();
  };
  app.on('before-quit', (event) => {
    event.preventDefault();
    if (asking || quitting.signal.aborted) return;
    asking = true;
    void ask().finally(() => (asking = false));
  });
}

function portArgument(): number | undefined {
  const { port } = parseArgs({ options: { port: { type: 'string' } }, strict: false }).values;
  return port === undefined ? undefined : parsePort(String(port));
}
