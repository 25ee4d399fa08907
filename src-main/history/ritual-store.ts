import type { Mask } from '../base/mask.ts';
import type { RitualStore } from './ritual-run.ts';
import type { WorkerClient } from './worker-client.ts';

/** These skip the backlog: a claim must be decided, and on disk, before its work starts. */
export function ritualStoreOn(worker: WorkerClient, mask: Mask): RitualStore {
  return {
    claimRun: (run) => worker.call('claimRun', mask.data(run)),
    releaseRun: (id) => worker.call('releaseRun', id),
    saveRun: (run) => worker.call('saveRun', mask.data(run)),
    saveAttempts: (run, changes) => worker.call('saveAttempts', run, mask.data(changes)),
    run: (id) => worker.call('run', id),
    runs: (query) => worker.call('runs', query),
    ritualStates: (unit) => worker.call('ritualStates', unit),
    saveRitualState: (unit, name, state) =>
      worker.call('saveRitualState', unit, name, mask.data(state)),
  };
}
