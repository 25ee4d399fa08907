import { SvelteMap } from 'svelte/reactivity';
import type { CommandId, ListedCommand } from '../../src-main/api/commands.ts';
import { api } from '../data/api.ts';
import { Attempt } from '../data/attempt.svelte.ts';
import { ariaKeys, printedKeys } from './keys.ts';

/** The app's commands, and what the page offers to do for its own ones just now. */
class Commands {
  readonly running = new Attempt();
  #served = $state.raw<Awaited<ReturnType<typeof api.desktop.commands>>>();
  readonly #offers = new SvelteMap<CommandId, () => unknown>();

  get all(): readonly ListedCommand[] {
    return this.#served?.items ?? [];
  }

  get available(): ListedCommand[] {
    return this.all.filter(({ id, inPage }) => !inPage || this.#offers.has(id));
  }

  get pausesFromAnywhere(): boolean | undefined {
    return this.#served?.pausesFromAnywhere;
  }

  /** Reads the list, and then carries out what is chosen from the menus. */
  async follow(): Promise<void> {
    this.#served = await api.desktop.commands();
    for await (const id of await api.desktop.chosen()) this.#offers.get(id)?.();
  }

  keysOf(id: CommandId): { aria: string; printed: string } | undefined {
    const keys = this.all.find((command) => command.id === id)?.keys;
    return keys ? { aria: ariaKeys(keys), printed: printedKeys(keys) } : undefined;
  }

  /** Called while a component starts. The offer stands while that lives and `applies` holds. */
  offer(id: CommandId, run: () => unknown, applies = (): boolean => true): void {
    const standing = $derived(applies());
    $effect(() => {
      if (!standing) return;
      this.#offers.set(id, run);
      return () => {
        if (this.#offers.get(id) === run) this.#offers.delete(id);
      };
    });
  }

  run(id: CommandId): void {
    const { route, inPage } = this.all.find((command) => command.id === id) ?? {};
    if (route) location.hash = route;
    else if (inPage) this.#offers.get(id)?.();
    else void this.running.run(() => api.desktop.run(id));
  }
}

export const commands = new Commands();
