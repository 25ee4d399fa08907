import { parentPort } from 'node:worker_threads';
import { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { ChangeTable } from './change-table.ts';
import { inTransaction, openDatabase } from './database.ts';
import { DelegationTable } from './delegation-table.ts';
import type { Operations, Reply, Request } from './messages.ts';
import { PrivateContent } from './private-content.ts';
import { RitualTable } from './ritual-table.ts';
import { SessionTable } from './session-table.ts';

/** Until the database is open, opening it is all that can be done. */
let operations: Pick<Operations, 'open'> & Partial<Operations> = { open };

function open(file: string, now: number): string | undefined {
  const { database, notice } = openDatabase(file, now);
  const mask = new Mask();
  const privateContent = new PrivateContent();
  const delegations = new DelegationTable(database, mask, privateContent);
  const sessions = new SessionTable(database, mask, privateContent);
  const changes = new ChangeTable(database, mask);
  const rituals = new RitualTable(database);

  operations = {
    open,
    write(batch): void {
      const { privateNamespaces, secrets } = batch;
      if (secrets) mask.addAll(secrets);
      inTransaction(database, () => {
        for (const row of batch.delegations) delegations.write(row, privateNamespaces);
        for (const change of batch.changes) changes.append(change);
        for (const session of batch.sessions) {
          sessions.write(session, privateNamespaces.has(session.namespace));
        }
        for (const { entry, namespace } of batch.transcript) {
          sessions.append(entry, privateNamespaces.has(namespace));
        }
      });
    },
    delegation: (id) => delegations.get(id),
    delegations: (query) => delegations.list(query),
    session: (id) => sessions.get(id),
    sessions: (limit) => sessions.list(limit),
    lastSeq: (session) => sessions.lastSeq(session),
    transcript: (session, query) => sessions.transcript(session, query),
    health: (since) => delegations.health(since),
    recentRuns: (perAgent) => delegations.recentRuns(perAgent),
    changes: (query) => changes.list(query),
    claimRun: (run) => rituals.claim(run),
    saveRun: (run) => rituals.save(run),
    run: (id) => rituals.get(id),
    runs: (query) => rituals.list(query),
    ritualStates: (unit) => rituals.states(unit),
    saveRitualState: (unit, name, state) => rituals.saveState(unit, name, state),
    close: () => {
      database.close();
    },
  } satisfies Operations;
  return notice;
}

async function answer({ id, operation, args }: Request): Promise<Reply> {
  try {
    const perform = operations[operation] as (...args: readonly unknown[]) => unknown;
    return { id, value: await perform(...args) };
  } catch (error) {
    const kind = error instanceof Refusal ? error.kind : 'unavailable';
    return { id, kind, failure: messageOf(error) };
  }
}

parentPort?.on('message', (request: Request) => {
  void answer(request).then((reply) => parentPort?.postMessage(reply));
});
