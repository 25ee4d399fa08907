import { pino } from 'pino';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { newId } from '../../src-main/base/ids.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { History } from '../../src-main/history/history.ts';
import type { EndedDelegation } from '../../src-main/plane/delegation.ts';
import { serve, type Served } from '../contestants/local.ts';
import { temporaryFolder } from '../launch.ts';
import { inTurns, millisecondsOf } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const STORED = 1_000_000;
const PER_BATCH = 10_000;
const AGENTS = 20;
const SPAN_MS = 6 * 24 * 60 * 60 * 1000;
const READS_PER_ROUND = 4;
const VERBS = ['Review', 'Fix', 'Test', 'Explain', 'Refactor', 'Document', 'Profile'];

/** What is read, and how many items the answer must have. */
const READS = [
  ['first page', '/delegations?excerpts=true', 50],
  ['search for a common word', '/delegations?excerpts=true&q=review', 50],
  ['search for a word in the oldest row only', '/delegations?excerpts=true&q=auth.ts', 1],
  ['search for a word in no row', '/delegations?excerpts=true&q=zeppelin', 0],
  [
    'search with filters',
    '/delegations?excerpts=true&q=review&agent=agent7&status=failed&limit=25',
    25,
  ],
  [`health of ${AGENTS} agents`, '/history/health', AGENTS],
] as const;

export const history: Scenario = {
  title: 'History with a million delegations',
  async run({ rounds }) {
    await using owned = new AsyncDisposableStack();
    const empty = await temporaryFolder(owned);
    const full = await temporaryFolder(owned);
    const small = await temporaryFolder(owned);
    await fill(homeAt(full).database, STORED);
    await fill(homeAt(small).database, STORED / 10);
    const startUp = await inTurns(rounds, {
      empty: () => timeStartUp(empty),
      full: () => timeStartUp(full),
    });
    const rows: Row[] = [
      {
        work: 'Start-up with a million stored',
        unit: 'ms',
        figures: startUp.full,
        against: 'Empty profile',
        baseline: startUp.empty,
        goal: { atMost: 1.2 },
      },
    ];

    const many = await serve(owned, { FLOTILLA_HOME: full });
    const few = await serve(owned, { FLOTILLA_HOME: small });
    for (const [name, path, expected] of READS) {
      const timeRead = ({ api }: Served): Promise<number> =>
        millisecondsOf(async () => {
          const { items } = await api<{ items: unknown[] }>(path);
          if (items.length !== expected) throw new Error(`${path} gave ${items.length} items`);
        });
      const times = await inTurns(rounds * READS_PER_ROUND, {
        many: () => timeRead(many),
        few: () => timeRead(few),
      });
      rows.push({
        work: `A million stored: ${name}`,
        unit: 'ms',
        figures: times.many,
        against: 'A tenth',
        baseline: times.few,
        goal: { plus: 100 },
      });
    }
    return rows;
  },
};

async function timeStartUp(home: string): Promise<number> {
  await using owned = new AsyncDisposableStack();
  return await millisecondsOf(() => serve(owned, { FLOTILLA_HOME: home }));
}

/** Through the product's own writer and indexer, as a fleet that has had time to rest. */
export async function fill(file: string, count: number): Promise<void> {
  const bus = new Bus(console.error);
  const parts = { file, bus, clock, mask: new Mask(), log: pino({ enabled: false }) };
  await using store = await History.open({ ...parts, isPrivate: () => false });
  const start = clock.now() - SPAN_MS;
  for (let number = 0; number < count; number++) {
    bus.emit('delegation.ended', delegation(number, start + (SPAN_MS * number) / count));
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
