import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { until } from '../../tests/support/until.ts';
import { serve } from '../contestants/local.ts';
import { temporaryFolder } from '../launch.ts';
import { inTurns, millisecondsOf } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const ENTRIES = 500;
const EDITS_PER_ROUND = 2;
/** So that one edit is not read by a scan that the last one caused. */
const GAP_MS = 300;
const PATIENCE = { timeout: 10_000, interval: 5 };
/** The last in the order in which files are read. */
const WATCHED = 'zulu';

type Save = (folder: string, text: string, entries: number) => void;

const SAVES: Readonly<Record<string, Save>> = {
  'one file, in place': (folder, text) => writeFileSync(join(folder, `${WATCHED}.yaml`), text),
  'one file, by rename': (folder, text) => {
    writeFileSync(join(folder, '.saving'), text);
    renameSync(join(folder, '.saving'), join(folder, `${WATCHED}.yaml`));
  },
  'all files': saveAll,
};

function saveAll(folder: string, text: string, entries: number): void {
  const others = Array.from({ length: entries - 1 }, (_, number) => `agent-${number}`);
  for (const name of [...others, WATCHED]) writeFileSync(join(folder, `${name}.yaml`), text);
}

function entryText(description: string): string {
  return `command: [my-agent, --acp]\nlabels: { skill: review }\ndescription: ${description}\n`;
}

export const editToLive: Scenario = {
  title: `From a saved file to a live entry, among ${ENTRIES} agents`,
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const [many, few] = [await editorOf(owned, ENTRIES), await editorOf(owned, ENTRIES / 10)];
    const rows: Row[] = [];
    for (const [what, save] of Object.entries(SAVES)) {
      const times = await inTurns(rounds * EDITS_PER_ROUND, {
        many: () => many(save),
        few: () => few(save),
      });
      rows.push({
        work: `Edit to live among ${ENTRIES} entries: ${what}`,
        unit: 'ms',
        figures: times.many,
        against: 'A tenth',
        baseline: times.few,
        goal: { plus: 250 },
      });
    }
    return rows;
  },
};

/** Serves so many agents. Gives a way to save an edit, and time it until it is live. */
async function editorOf(
  owner: AsyncDisposableStack,
  entries: number,
): Promise<(save: Save) => Promise<number>> {
  const home = await temporaryFolder(owner);
  const folder = join(home, 'workspace', 'agents');
  mkdirSync(folder, { recursive: true });
  saveAll(folder, entryText('first'), entries);
  const { api } = await serve(owner, { FLOTILLA_HOME: home });

  let edits = 0;
  return async (save) => {
    await rest(GAP_MS);
    const description = `edit ${++edits}`;
    save(folder, entryText(description), entries);
    const isLive = async (): Promise<boolean> =>
      (await api<{ description: string }>(`/agents/${WATCHED}`)).description === description;
    return millisecondsOf(() => until(isLive, PATIENCE));
  };
}
