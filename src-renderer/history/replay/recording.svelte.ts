import type { RunPage } from '../../../src-main/api/views.ts';
import { api } from '../../data/api.ts';
import { Attempt } from '../../data/attempt.svelte.ts';
import { oneAtATime } from '../../data/one-at-a-time.ts';

export const MAX_REPLAYED_ENTRIES = 100_000;

/** All that is known of a run. `more` stays true only of one that is too long to replay whole. */
export class Recording {
  run = $state.raw<RunPage>();
  readonly reading = new Attempt();
  readonly #id: string;

  constructor(delegation: string) {
    this.#id = delegation;
  }

  readonly readOn = oneAtATime(() =>
    this.reading.run(async () => {
      let run = this.run;
      while ((run?.entries.length ?? 0) < MAX_REPLAYED_ENTRIES) {
        const page = await api.history.run({ id: this.#id, after: run?.cursor });
        run = { ...page, entries: [...(run?.entries ?? []), ...page.entries] };
        if (!page.more) break;
      }
      this.run = run;
    }),
  );
}
