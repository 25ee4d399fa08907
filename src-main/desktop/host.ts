import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { app } from 'electron';
import type { Fleet, StartFleet } from '../api/fleet.ts';
import type { ApiClient } from '../api/index.ts';
import type { Home } from '../base/home.ts';
import { parsePort } from '../cli/port.ts';
import { Commander } from './commander.ts';
import { confirmQuit } from './dialogs.ts';
import { follow, type Glance } from './follow.ts';
import { acceptPageConnections } from './ipc.ts';
import { Notifications } from './notifications.ts';
import { DesktopOptions } from './options.ts';
import { servePage } from './page.ts';
import { openPreferences, remember, type Preferences } from './preferences.ts';
import { FleetTray } from './tray.ts';
import { MainWindow } from './window.ts';

/** The app's whole life. On the way out the tray goes, then the window, then the fleet drains. */
export async function host(
  home: Home,
  startFleet: StartFleet,
  quitting: AbortController,
): Promise<void> {
  await using owned = new AsyncDisposableStack();
  const preferences = await openPreferences(home);
  const port = portArgument() ?? preferences.value.port;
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
    if (ok && wasTaken) await remember(preferences, { port });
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
