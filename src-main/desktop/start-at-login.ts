import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import type { Home } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { sandboxFlags } from '../cli/electron-runtime.ts';
import { autostartEntry } from './autostart-entry.ts';

/** Asks the system each time, since the person can change it there too. */
export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile());
  return app.getLoginItemSettings({ args: launchArguments() }).openAtLogin;
}

export async function setStartAtLogin(home: Home, openAtLogin: boolean): Promise<void> {
  if (process.platform === 'darwin' && !app.isPackaged) {
    throw new Refusal('unavailable', 'macOS starts only a packaged app at login.');
  }
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin, args: launchArguments() });
  } else if (openAtLogin) {
    // A login session lacks what the person's shell adds to PATH, where the agents are found.
    const environment = [`FLOTILLA_HOME=${home.root}`, `PATH=${process.env.PATH ?? ''}`];
    // An AppImage is mounted in another place each time.
    const { APPDIR, APPIMAGE } = process.env;
    const program =
      APPDIR && APPIMAGE && process.execPath.startsWith(APPDIR) ? APPIMAGE : process.execPath;
    const command = ['env', ...environment, program, ...launchArguments()];
    await mkdir(dirname(autostartFile()), { recursive: true });
    await writeFile(autostartFile(), autostartEntry(command));
  } else {
    await rm(autostartFile(), { force: true });
  }
}

function launchArguments(): string[] {
  return [...(app.isPackaged ? [] : [app.getAppPath()]), ...sandboxFlags()];
}

function autostartFile(): string {
  return join(app.getPath('appData'), 'autostart', 'flotilla.desktop');
}
