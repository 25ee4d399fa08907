import { parentPort } from 'node:worker_threads';
import { Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';
import { CallTable } from './call-table.ts';
import { ChangeTable } from './change-table.ts';
import { inTransaction, openDatabase } from './database.ts';
import { DelegationTable } from './delegation-table.ts';
import { causeOf } from './failure.ts';
import { HealthTable } from './health-table.ts';
import type { Operations, WorkerReply, Request } from './messages.ts';
import { PrivateContent } from './private-content.ts';
import { Retention } from './retention.ts';
import { RitualTable } from './ritual-table.ts';
import { SearchIndex } from './search-index.ts';
import { Search } from './search.ts';
import { SessionTable } from './session-table.ts';
import type { RunPage } from './views.ts';

/** How long chores may keep a read or a write waiting. */
const SLICE_MS = 25;

let databaseFile = '';
/** Until the database is open, opening it is all that can be done. */
let operations: Pick<Operations, 'open'> & Partial<Operations> = { open };

function open(file: string, now: number): string | undefined {
  databaseFile = file;
  const { database, notice } = openDatabase(file, now);
  const mask = new Mask();
  let secretsTold = new Set<string>();
  const privateContent = new PrivateContent();
  const delegations = new DelegationTable(database, mask, privateContent);
  const index = new SearchIndex(database);
  const calls = new CallTable(database, privateContent, index);
  const search = new Search({ database, delegations, calls, index, privateContent });
  const health = new HealthTable(database, delegations);
  const sessions = new SessionTable(database, mask, privateContent, calls);
  const changes = new ChangeTable(database, mask);
  const rituals = new RitualTable(database);
  const retention = new Retention(database, index, rituals);

  /** Comes after a batch is written, as that may hold the last words of a token's session. */
  function forgetAllBut(secrets: Set<string>): void {
    for (const token of secretsTold.difference(secrets)) mask.forget(token);
    secretsTold = secrets;
  }

  operations = {
    open,
    write(batch): void {
      const { privateNamespaces, secrets } = batch;
      if (secrets) mask.addAll(secrets);
      for (const secret of secrets ?? []) secretsTold.add(secret);
      inTransaction(database, () => {
        for (const row of batch.delegations) delegations.write(row, privateNamespaces);
        health.count(batch.delegations);
        for (const change of batch.changes) changes.append(change);
        for (const session of batch.sessions) {
          sessions.write(session, privateNamespaces.has(session.namespace));
        }
        for (const { entry, namespace } of batch.transcript) {
          sessions.append(entry, privateNamespaces.has(namespace));
        }
      });
      if (secrets) forgetAllBut(new Set(secrets));
    },
    delegation: (id) => delegations.get(id),
    delegations: (query) => search.list(query),
    tree(id, query): RunPage | undefined {
      const rootId = delegations.get(id)?.rootId;
      if (rootId === undefined) return undefined;
      const tree = delegations.tree(rootId);
      return { rootId, delegations: tree, ...sessions.ofTree(tree, query) };
    },
    session: (id) => sessions.get(id),
    sessions: (query) => sessions.list(query),
    lastSeq: (session) => sessions.lastSeq(session),
    transcript: (session, query) => sessions.transcript(session, query),
    health: (at, agent) => health.read(at, agent),
    recentRuns: (perAgent) => delegations.recentRuns(perAgent),
    changes: (query) => changes.list(query),
    claimRun: (run) => rituals.claim(run),
    releaseRun: (id) => rituals.release(id),
    saveRun: (run) => rituals.save(run),
    saveAttempts: (run, attempts) => rituals.saveAttempts(run, attempts),
    run: (id) => rituals.get(id),
    runs: (query) => rituals.list(query),
    ritualStates: (unit) => rituals.states(unit),
    saveRitualState: (unit, name, state) => rituals.saveState(unit, name, state),
    tidy(chores): boolean {
      const end = performance.now() + SLICE_MS;
      const hasTime = (): boolean => performance.now() < end;
      return inTransaction(database, () => {
        if (retention.enforce(chores, hasTime)) return true;
        if (chores.index && index.catchUp(hasTime)) return true;
        health.prune(chores.now);
        return false;
      });
    },
    close: () => {
      database.close();
    },
  } satisfies Operations;
  return notice;
}

async function answer({ id, operation, args }: Request): Promise<WorkerReply> {
  try {
    const perform = operations[operation] as (...args: readonly unknown[]) => unknown;
    return { id, value: await perform(...args) };
  } catch (error) {
    const kind = error instanceof Refusal ? error.kind : 'unavailable';
    return { id, kind, failure: causeOf(error, databaseFile) };
  }
}

parentPort?.on('message', (request: Request) => {
  void answer(request).then((reply) => parentPort?.postMessage(reply));
});
