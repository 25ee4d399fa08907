import { tick } from 'svelte';
import { api } from '../../data/api.ts';
import { excerptOf, MAX_ENTRIES, PAGE_ENTRIES, trimmed, withLater } from './excerpt.ts';
import type { Excerpt } from './excerpt.ts';
import type { ScrollPosition } from './follower.svelte.ts';
import type { ShownEntry } from './rows.ts';

const END = Number.MAX_SAFE_INTEGER;

/** Reads a transcript from its end, and keeps a bounded excerpt around the person's place. */
export class Reader {
  /** The last change of the rows was at their start. The list needs to know, to stay still. */
  shifted = $state(false);
  hasLater = $state(false);
  #excerpt = $state.raw(excerptOf([]));
  #hasEarlier = false;
  readonly #id: string;

  constructor(session: string) {
    this.#id = session;
  }

  get rows(): readonly ShownEntry[] {
    return this.#excerpt.transcript.rows;
  }

  /** Whether there is something to read at this place, even if the transcript has not grown. */
  lacks({ following, nearStart, nearEnd }: ScrollPosition): boolean {
    return (nearStart && this.#hasEarlier) || ((nearEnd || following) && this.hasLater);
  }

  /** One call at a time. */
  async read(place: ScrollPosition): Promise<void> {
    if (this.#excerpt.entries.length === 0 || (place.following && this.hasLater))
      return this.#readEnd();
    if (place.nearStart && this.#hasEarlier) await this.#readEarlier(place);
    if (place.nearEnd || place.following || !this.hasLater) await this.#readLater(place);
  }

  async #readEnd(): Promise<void> {
    const { items, more } = await this.#page({ before: END });
    this.#hasEarlier = more;
    this.hasLater = false;
    await this.#show(excerptOf(items), false);
  }

  async #readEarlier({ nearEnd }: ScrollPosition): Promise<void> {
    const { entries } = this.#excerpt;
    const { items, more } = await this.#page({ before: entries[0]?.seq });
    this.#hasEarlier = more;
    const longer = excerptOf([...items, ...entries]);
    await this.#show(longer, true);
    const kept = nearEnd ? longer : trimmed(longer, 'end');
    this.hasLater ||= kept.entries.length < longer.entries.length;
    await this.#show(kept, false);
  }

  async #readLater({ following, nearStart, nearEnd }: ScrollPosition): Promise<void> {
    const { items, more } = await this.#page({ after: this.#excerpt.transcript.after });
    if (more && following) return this.#readEnd();
    const longer = withLater(this.#excerpt, items);
    // Trimming would take away what the person is reading.
    const noRoom = longer.entries.length > MAX_ENTRIES && !following && !nearEnd;
    this.hasLater = more || noRoom;
    if (noRoom || items.length === 0) return;
    await this.#show(longer, false);
    const kept = nearStart ? longer : trimmed(longer, 'start');
    this.#hasEarlier ||= kept.entries.length < longer.entries.length;
    await this.#show(kept, true);
  }

  #page(from: { after?: number; before?: number }): ReturnType<typeof api.sessions.transcript> {
    return api.sessions.transcript({ id: this.#id, limit: PAGE_ENTRIES, ...from });
  }

  async #show(excerpt: Excerpt, shifted: boolean): Promise<void> {
    if (excerpt === this.#excerpt) return;
    this.shifted = shifted;
    this.#excerpt = excerpt;
    await tick();
  }
}
