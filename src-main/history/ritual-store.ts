import type { Mask } from '../base/mask.ts';
import type { RitualStore } from './ritual-run.ts';
import type { HistoryThread } from './thread.ts';

/** These skip the backlog: a claim must be decided, and on disk, before its work starts. */
export function ritualStoreOn(thread: HistoryThread, mask: Mask): RitualStore {
  return {
    claimRun: (run) => thread.call('claimRun', mask.data(run)),
    releaseRun: (id) => thread.call('releaseRun', id),
    saveRun: (run) => thread.call('saveRun', mask.data(run)),
    run: (id) => thread.call('run', id),
    runs: (query) => thread.call('runs', query),
    ritualStates: (unit) => thread.call('ritualStates', unit),
    saveRitualState: (unit, name, state) =>
      thread.call('saveRitualState', unit, name, mask.data(state)),
  };
}
