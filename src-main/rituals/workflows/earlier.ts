import { Refusal } from '../../base/refusal.ts';
import type { History } from '../../history/history.ts';
import type { StepAttempt, RitualRun } from '../../history/ritual-run.ts';
import type { StepWork } from './run.ts';
import { UNIT } from './schema.ts';

const RUNS_SEARCHED = 1000;

/** It may have completed, if Flotilla was killed before that was stored of its session too. */
export async function latestRunOf(
  history: History,
  name: string,
  session: string,
): Promise<RitualRun> {
  const runs = await history.rituals.runs({ unit: UNIT, name, limit: RUNS_SEARCHED });
  const latest = runs.find((run) => run.session === session);
  if (latest) return latest;
  throw new Refusal('not-found', 'History does not have the run to carry on. Start a new one.');
}

/** The key of the one run that may retry this one. */
export function retryKeyOf({ id }: RitualRun): string {
  return `retry of ${id}`;
}

/** What the run was given, which holds its inputs. */
export async function promptOf(history: History, { id }: RitualRun): Promise<string> {
  const prompt = (await history.delegation(id))?.prompt;
  if (prompt) return prompt;
  throw new Refusal('conflict', 'History does not have the inputs of this run. Start a new one.');
}

/** Read from the delegations themselves, which may have ended after the run's record was stored. */
export async function completedWork(
  history: History,
  run?: RitualRun,
): Promise<Map<string, (StepWork | undefined)[]>> {
  const byStep = new Map<string, (StepWork | undefined)[]>();
  for (const { id, attempts } of run?.steps ?? []) {
    byStep.set(id, await Promise.all(attempts.map((attempt) => workOf(history, attempt))));
  }
  return byStep;
}

async function workOf(
  history: History,
  { delegation }: StepAttempt,
): Promise<StepWork | undefined> {
  const record = delegation === undefined ? undefined : await history.delegation(delegation);
  if (record?.status !== 'completed') return undefined;
  const { status, session, result: output } = record;
  const thread = session === undefined ? undefined : (await history.session(session))?.thread;
  return { status, delegation, session, output, thread };
}
