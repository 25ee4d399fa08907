import type { History } from '../../history/history.ts';
import type { Attempt, RitualRun } from '../../history/ritual-run.ts';
import type { Work } from './run.ts';

const RUNS_SEARCHED = 1000;

export async function latestRunOf(
  history: History,
  name: string,
  session: string,
): Promise<RitualRun | undefined> {
  const runs = await history.rituals.runs({ unit: 'workflows', name, limit: RUNS_SEARCHED });
  return runs.find((run) => run.session === session && run.status !== 'completed');
}

/** Read from the delegations themselves, which may have ended after the run's record was stored. */
export async function completedWork(
  history: History,
  run?: RitualRun,
): Promise<Map<string, (Work | undefined)[]>> {
  const byStep = new Map<string, (Work | undefined)[]>();
  for (const { id, attempts } of run?.steps ?? []) {
    byStep.set(id, await Promise.all(attempts.map((attempt) => workOf(history, attempt))));
  }
  return byStep;
}

async function workOf(history: History, { delegation }: Attempt): Promise<Work | undefined> {
  const record = delegation === undefined ? undefined : await history.delegation(delegation);
  if (record?.status !== 'completed') return undefined;
  const { status, session, result: output } = record;
  const thread = session === undefined ? undefined : (await history.session(session))?.thread;
  return { status, delegation, session, output, thread };
}
