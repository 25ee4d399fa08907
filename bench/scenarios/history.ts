import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { newId } from '../../src-main/base/ids.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { History } from '../../src-main/history/history.ts';
import type { EndedDelegation } from '../../src-main/plane/delegation.ts';
import { serveLocalAgents } from '../contestants/local.ts';
import { quantile } from '../measure.ts';
import { pairedRounds } from '../pairs.ts';
import { markdownTable } from '../table.ts';
import type { Scenario } from './scenario.ts';

const STORED = 1_000_000;
const PER_BATCH = 10_000;
const AGENTS = 20;
const SPAN_MS = 6 * 24 * 60 * 60 * 1000;
const READS_PER_ROUND = 4;
const VERBS = ['Review', 'Fix', 'Test', 'Explain', 'Refactor', 'Document', 'Profile'];

/** What is read, and how many items the answer must have. */
const READS = [
  ['First page', '/delegations?excerpts=true', 50],
  ['Search for a common word', '/delegations?excerpts=true&q=review', 50],
  ['Search for a word in the oldest row only', '/delegations?excerpts=true&q=auth.ts', 1],
  ['Search for a word in no row', '/delegations?excerpts=true&q=zeppelin', 0],
  ['Search with filters', '/delegations?excerpts=true&q=review&agent=agent7&status=failed', 50],
  [`Health of ${AGENTS} agents`, '/history/health', AGENTS],
] as const;

export const history: Scenario = {
  title: 'History with a million delegations',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const empty = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    const full = owned.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
    await fill(homeAt(full).database);
    const startUp = await pairedRounds(rounds, {
      bare: () => timeStartUp(empty),
      flotilla: () => timeStartUp(full),
      compare: (whenEmpty, whenFull) => whenFull / whenEmpty,
    });

    const api = await serveLocalAgents(owned, { FLOTILLA_HOME: full });
    const rows: string[][] = [];
    for (const [name, path, expected] of READS) {
      const times: number[] = [];
      for (let read = 0; read <= rounds * READS_PER_ROUND; read++) {
        const start = performance.now();
        const { items } = await api<{ items: unknown[] }>(path);
        if (items.length !== expected) throw new Error(`${path} gave ${items.length} items`);
        // Read 0 is the warm-up.
        if (read > 0) times.push(performance.now() - start);
      }
      rows.push([name, ...[0.5, 1].map((share) => quantile(times, share).toFixed(1))]);
    }
    return [
      markdownTable(['Read', 'Median ms', 'Slowest ms'], rows),
      markdownTable(['Empty start-up ms', 'Full start-up ms', 'Ratio'], [startUp]),
    ].join('\n\n');
  },
};

async function timeStartUp(home: string): Promise<number> {
  await using owned = new AsyncDisposableStack();
  const start = performance.now();
  await serveLocalAgents(owned, { FLOTILLA_HOME: home });
  return performance.now() - start;
}

/** Through the product's own writer and indexer, as a fleet that has had time to rest. */
async function fill(file: string): Promise<void> {
  const bus = new Bus(console.error);
  const parts = { file, bus, clock, mask: new Mask(), log: pino({ enabled: false }) };
  await using store = await History.open({ ...parts, isPrivate: () => false });
  const start = clock.now() - SPAN_MS;
  for (let number = 0; number < STORED; number++) {
    bus.emit('delegation.ended', delegation(number, start + (SPAN_MS * number) / STORED));
    if (number % PER_BATCH === 0) await store.flush();
  }
  while (await store.tidy());
}

function delegation(number: number, time: number): EndedDelegation {
  const id = newId();
  const endedAt = Math.floor(time);
  const createdAt = endedAt - ((number * 7919) % 60_000);
  const file = number === 0 ? 'auth.ts' : `part${number % 9973}.ts`;
  const status = number % 23 === 0 ? 'failed' : 'completed';
  return {
    ...{ id, alias: id, rootId: id, namespace: 'bench', status, chain: [], depth: 0 },
    ...{ initiator: { id: 'operator' }, target: {}, to: `bench/agent${number % AGENTS}` },
    ...{ admission: 1, createdAt, startedAt: createdAt, endedAt },
    prompt: `${VERBS[number % VERBS.length] ?? ''} src/${file} for ticket ${number}`,
    outcome: { cause: 'reported', status, result: `Changed ${number % 97} lines` },
  };
}
