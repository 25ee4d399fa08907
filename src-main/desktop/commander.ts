import { EventEmitter, on } from 'node:events';
import { app, globalShortcut, Menu } from 'electron';
import { COMMAND_LIST, COMMANDS, type Command, type CommandId } from '../api/commands.ts';
import type { Fleet } from '../api/fleet.ts';
import { appMenu } from './app-menu.ts';
import { confirmCancelAll, reportFailure } from './dialogs.ts';
import type { MainWindow } from './window.ts';

/** Carries out the commands, wherever they were chosen. It owns the menu and the global keys. */
export class Commander implements Disposable {
  readonly pausesFromAnywhere: boolean;
  readonly #started: Promise<Fleet | undefined>;
  readonly #window: MainWindow;
  readonly #forPage = new EventEmitter();
  readonly #menu = appMenu((id) => this.#choose(id));

  constructor(started: Promise<Fleet | undefined>, window: MainWindow) {
    this.#started = started;
    this.#window = window;
    Menu.setApplicationMenu(this.#menu);
    this.pausesFromAnywhere = globalShortcut.register(COMMANDS.pauseAll.keys, () =>
      this.#choose('pauseAll'),
    );
  }

  async run(id: CommandId): Promise<void> {
    const { route }: Command = COMMANDS[id];
    if (route) this.#window.show(route);
    else if (id === 'quit') app.quit();
    else if (id === 'pauseAll' || id === 'resumeAll') await this.#tellFleet(id);
    else if (id === 'cancelAll') await this.#cancelAll();
    else this.#passOn(id);
  }

  offer(ids: readonly CommandId[]): void {
    for (const { id, inPage } of COMMAND_LIST) {
      const item = this.#menu.getMenuItemById(id);
      if (inPage && item) item.enabled = ids.includes(id);
    }
  }

  chosen(signal?: AbortSignal): AsyncIterable<[CommandId]> {
    return on(this.#forPage, 'chosen', { signal }) as AsyncIterable<[CommandId]>;
  }

  [Symbol.dispose](): void {
    globalShortcut.unregisterAll();
  }

  async #cancelAll(): Promise<void> {
    if (await confirmCancelAll()) await this.#tellFleet('cancelAll');
  }

  async #tellFleet(procedure: 'pauseAll' | 'resumeAll' | 'cancelAll'): Promise<void> {
    await (await this.#started)?.operator[procedure]();
  }

  #passOn(id: CommandId): void {
    // On macOS the menu outlives the window.
    this.#window.show();
    this.#forPage.emit('chosen', id);
  }

  #choose(id: CommandId): void {
    this.run(id).catch((error: unknown) => reportFailure(`${COMMANDS[id].label} failed`, error));
  }
}
