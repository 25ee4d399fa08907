import type { Clock } from '../base/clock.ts';

export interface Announcement {
  /** The only part with an agent's words: some desktops read a body as markup. */
  readonly title: string;
  readonly body: string;
  /** Where a click leads. */
  readonly route: string;
}

export interface News extends Announcement {
  readonly id: string;
  /** The routes at which the window shows it. */
  readonly shownAt: readonly string[];
  /** Other news tells of it. */
  readonly covered?: boolean;
}

export interface AnnouncerParts {
  readonly clock: Clock;
  /** What arrives within this time of a notification waits, and shares the next one. */
  readonly quietMs: number;
  /** Whether the person has one of these routes in front of them. */
  readonly isWatching: (routes: readonly string[]) => boolean;
  /** Disposing of the result takes the notification away. */
  readonly notify: (announcement: Announcement) => Disposable;
}

/** Tells the person of each piece of news once, unless they have seen it. */
export class Announcer implements Disposable {
  readonly #parts: AnnouncerParts;
  /** The notifications that are up, each with the ids of its items. */
  readonly #shown = new Map<Disposable, string[]>();
  #items: readonly News[] = [];
  #told = new Set<string>();
  #quiet?: Disposable;

  constructor(parts: AnnouncerParts) {
    this.#parts = parts;
  }

  update(items: readonly News[]): void {
    const waiting = new Set(items.map(({ id }) => id));
    this.#items = items;
    this.#told = this.#told.intersection(waiting);
    for (const [notification, ids] of this.#shown) {
      if (ids.some((id) => waiting.has(id))) continue;
      notification[Symbol.dispose]();
      this.#shown.delete(notification);
    }
    for (const { id, shownAt, covered = false } of items) {
      if (covered || this.#parts.isWatching(shownAt)) this.#told.add(id);
    }
    if (!this.#quiet) this.#announce();
  }

  [Symbol.dispose](): void {
    this.#quiet?.[Symbol.dispose]();
    this.update([]);
  }

  #announce(): void {
    const { clock, notify, quietMs } = this.#parts;
    const fresh = this.#items.filter(({ id }) => !this.#told.has(id));
    const [first] = fresh;
    if (!first) return;
    const ids = fresh.map(({ id }) => id);
    for (const id of ids) this.#told.add(id);
    const others = fresh.length === 1 ? '' : `And ${fresh.length - 1} more. `;
    const { title, body, route } = first;
    this.#shown.set(notify({ title, body: others + body, route }), ids);
    this.#quiet = clock.after(quietMs, () => {
      this.#quiet = undefined;
      this.update(this.#items);
    });
  }
}
