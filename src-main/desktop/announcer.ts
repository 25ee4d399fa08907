import type { InboxItem } from '../api/views.ts';
import type { Clock } from '../base/clock.ts';
import { oneLine } from './one-line.ts';

/** What arrives within this time of a notification waits, and shares the next one. */
export const QUIET_MS = 5000;

const MAX_QUESTION_CHARACTERS = 70;

export type Announced = Pick<InboxItem, 'id' | 'kind' | 'title' | 'agent' | 'session'>;

export interface Announcement {
  /** The only part with an agent's words: some desktops read a body as markup. */
  readonly title: string;
  readonly body: string;
  /** Where a click leads. */
  readonly route: string;
}

export interface AnnouncerParts {
  readonly clock: Clock;
  /** Whether the person has one of these routes in front of them. */
  readonly isWatching: (routes: readonly string[]) => boolean;
  /** Disposing of the result takes the notification away. */
  readonly notify: (announcement: Announcement) => Disposable;
}

/** Tells the person of each Inbox item once, unless they have seen it. */
export class Announcer implements Disposable {
  readonly #parts: AnnouncerParts;
  /** The notifications that are up, each with the ids of its items. */
  readonly #shown = new Map<Disposable, string[]>();
  #items: readonly Announced[] = [];
  #told = new Set<string>();
  #quiet?: Disposable;

  constructor(parts: AnnouncerParts) {
    this.#parts = parts;
  }

  update(items: readonly Announced[]): void {
    const waiting = new Set(items.map(({ id }) => id));
    this.#items = items;
    this.#told = this.#told.intersection(waiting);
    for (const [notification, ids] of this.#shown) {
      if (ids.some((id) => waiting.has(id))) continue;
      notification[Symbol.dispose]();
      this.#shown.delete(notification);
    }
    for (const { id, session = '' } of items) {
      if (this.#parts.isWatching(['/inbox', `/sessions/${session}`])) this.#told.add(id);
    }
    if (!this.#quiet) this.#announce();
  }

  [Symbol.dispose](): void {
    this.#quiet?.[Symbol.dispose]();
    this.update([]);
  }

  #announce(): void {
    const { clock, notify } = this.#parts;
    const fresh = this.#items.filter(({ id }) => !this.#told.has(id));
    const [first] = fresh;
    if (!first) return;
    const ids = fresh.map(({ id }) => id);
    for (const id of ids) this.#told.add(id);
    const others = fresh.length === 1 ? '' : `And ${fresh.length - 1} more. `;
    const body = `${others}Open the Inbox to read it in full.`;
    this.#shown.set(notify({ title: headlineOf(first), body, route: `/inbox/${first.id}` }), ids);
    this.#quiet = clock.after(QUIET_MS, () => {
      this.#quiet = undefined;
      this.update(this.#items);
    });
  }
}

export function headlineOf({ kind, agent = '', title }: Announced): string {
  return kind === 'call'
    ? `${agent} asks: ${oneLine(title)}`
    : oneLine(title, MAX_QUESTION_CHARACTERS);
}
