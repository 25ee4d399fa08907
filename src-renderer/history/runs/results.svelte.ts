import type { DelegationPage } from '../../../src-main/api/views.ts';
import { api } from '../../data/api.ts';
import { Attempt } from '../../data/attempt.svelte.ts';
import { oneAtATime } from '../../data/one-at-a-time.ts';
import { currentQuery, type Query } from './filter.svelte.ts';

const PAGE_ROWS = 100;

/** The pages of a search that have been read. They stay on screen until the next search answers. */
export class Results {
  found = $state.raw<DelegationPage & { query: Query }>();
  readonly reading = new Attempt();
  #restart = true;

  restart(): void {
    this.#restart = true;
    this.#read();
  }

  readOn(): void {
    if (this.found?.next && !this.reading.pending) this.#read();
  }

  readonly #read = oneAtATime(() =>
    this.reading.run(async () => {
      const known = this.#restart ? undefined : this.found;
      this.#restart = false;
      const query = known?.query ?? currentQuery();
      const paging = { before: known?.next, limit: PAGE_ROWS, excerpts: true };
      const { items, next } = await api.delegations.list({ ...query, ...paging });
      this.found = { query, items: [...(known?.items ?? []), ...items], next };
    }),
  );
}
