import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { serveLocalAgents } from '../contestants/local.ts';
import { quantile } from '../measure.ts';
import { markdownTable } from '../table.ts';
import type { Scenario } from './scenario.ts';

const ENTRIES = 500;
const EDITS_PER_ROUND = 4;
const POLL_MS = 5;
/** So that one edit is not read by a scan that the last one caused. */
const GAP_MS = 300;
const GIVE_UP_MS = 10_000;
/** The last in the order in which files are read. */
const WATCHED = `agent-${ENTRIES - 1}`;

const NAMES = Array.from({ length: ENTRIES }, (_, n) => `agent-${String(n).padStart(3, '0')}`);

type Save = (folder: string, text: string) => void;

const SAVES: Readonly<Record<string, Save>> = {
  'One file, in place': (folder, text) => writeFileSync(join(folder, `${WATCHED}.yaml`), text),
  'One file, by rename': (folder, text) => {
    writeFileSync(join(folder, '.saving'), text);
    renameSync(join(folder, '.saving'), join(folder, `${WATCHED}.yaml`));
  },
  [`All ${ENTRIES} files`]: saveAll,
};

function saveAll(folder: string, text: string): void {
  for (const name of NAMES) writeFileSync(join(folder, `${name}.yaml`), text);
}

function entryText(description: string): string {
  return `command: [my-agent, --acp]\nlabels: { skill: review }\ndescription: ${description}\n`;
}

export const editToLive: Scenario = {
  title: `From a saved file to a live entry, among ${ENTRIES} agents`,
  async run({ rounds }) {
    await using owner = new AsyncDisposableStack();
    const home = owner.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    const folder = join(home, 'workspace', 'agents');
    mkdirSync(folder, { recursive: true });
    saveAll(folder, entryText('first'));
    const api = await serveLocalAgents(owner, { FLOTILLA_HOME: home });

    let edits = 0;
    const timed = async (save: Save): Promise<number> => {
      await rest(GAP_MS);
      const description = `edit ${++edits}`;
      save(folder, entryText(description));
      const savedAt = performance.now();
      while (performance.now() - savedAt < GIVE_UP_MS) {
        const entry = await api<{ description: string }>(`/agents/${WATCHED}`);
        if (entry.description === description) return performance.now() - savedAt;
        await rest(POLL_MS);
      }
      throw new Error(`${description} was not live within ${GIVE_UP_MS} ms`);
    };

    const rows: string[][] = [];
    for (const [title, save] of Object.entries(SAVES)) {
      await timed(save);
      const times: number[] = [];
      while (times.length < rounds * EDITS_PER_ROUND) times.push(await timed(save));
      rows.push([title, ...[0.5, 1].map((at) => `${quantile(times, at).toFixed(0)} ms`)]);
    }
    return markdownTable(['Saved', 'Median', 'Slowest'], rows);
  },
};
