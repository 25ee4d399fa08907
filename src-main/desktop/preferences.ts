import type { Rectangle } from 'electron';
import Store from 'electron-store';

interface Remembered {
  /** Chosen in the window when the usual port was taken. */
  port?: number;
  stayAwake?: boolean;
  window?: { bounds: Rectangle; maximized: boolean };
}

export type Preferences = Store<Remembered>;

export function openPreferences(): Preferences {
  return new Store<Remembered>({ name: 'preferences', clearInvalidConfig: true });
}
