import { join } from 'node:path';
import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron';
import { packageRoot, resourcePath } from '../base/programs.ts';
import { PAGE_URL } from './page.ts';
import { remember, type Preferences } from './preferences.ts';

const FIRST_SIZE = { width: 1240, height: 800 };
const LEAST_SIZE = { minWidth: 760, minHeight: 480 };
const BACKGROUND = { light: '#ffffff', dark: '#131417' };

/** The one window. Closing it frees the page; the fleet runs on. */
export class MainWindow implements AsyncDisposable {
  readonly #preferences: Preferences;
  #window?: BrowserWindow;
  #placementSaved?: Promise<void>;

  constructor(preferences: Preferences) {
    this.#preferences = preferences;
  }

  /** Brings the window to the front, at `route` (such as `/sessions/ID`) if one is given. */
  show(route?: string): void {
    const isNew = !this.#window;
    const window = (this.#window ??= this.#create());
    if (isNew || route) {
      // Loading fails when the window is closed or sent elsewhere first; nothing is lost by it.
      window.loadURL(route ? `${PAGE_URL}#${route}` : PAGE_URL).catch(() => undefined);
    }
    if (window.isMinimized()) window.restore();
    window.show();
  }

  /** Whether the window has the focus, at `route` or at something within it. */
  isShowing(route: string): boolean {
    if (!this.#window?.isFocused()) return false;
    return `${this.#window.webContents.getURL()}/`.startsWith(`${PAGE_URL}#${route}/`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#window?.close();
    await this.#placementSaved;
  }

  #create(): BrowserWindow {
    const last = this.#preferences.value.window;
    const window = new BrowserWindow({
      ...(last && isOnScreen(last.bounds) ? last.bounds : FIRST_SIZE),
      ...LEAST_SIZE,
      title: 'Flotilla',
      icon: resourcePath('icons', 'app.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      autoHideMenuBar: true,
      webPreferences: {
        preload: join(packageRoot, 'out', 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    if (last?.maximized) window.maximize();
    window.on('close', () => {
      const placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
      this.#placementSaved = remember(this.#preferences, { window: placement });
    });
    window.on('closed', () => {
      this.#window = undefined;
    });
    // A dead page shows nothing true. The tray or a second launch opens a new one.
    window.webContents.on('render-process-gone', () => {
      window.destroy();
    });
    return window;
  }
}

/** False once the monitor that the window was on has been unplugged. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  return (
    bounds.x < area.x + area.width &&
    bounds.y < area.y + area.height &&
    area.x < bounds.x + bounds.width &&
    area.y < bounds.y + bounds.height
  );
}
