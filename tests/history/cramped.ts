// Fills the small disk that it is given, and prints what history says of that.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { messageOf } from '../../src-main/base/refusal.ts';
import { History } from '../../src-main/history/history.ts';
import { announcer } from './records.ts';

const folder = process.argv[2] ?? '';
const ballast = join(folder, 'ballast');
const bus = new Bus(console.error);
const parts = { bus, clock, mask: new Mask(), log: pino({ enabled: false }) };
const open = () =>
  History.open({ ...parts, file: join(folder, 'history.db'), isPrivate: () => false });

async function whileFull(attempt: () => Promise<unknown>) {
  try {
    writeFileSync(ballast, Buffer.alloc(8 * 1024 * 1024));
  } catch {
    console.log(await attempt().then(() => 'no failure', messageOf));
  }
  rmSync(ballast);
}

await whileFull(open);
await using history = await open();
await whileFull(() => {
  announcer(bus).start('x'.repeat(200_000));
  return history.flush();
});
await history.flush();
console.log(history.problem ?? `stored ${(await history.delegations({ limit: 5 })).length}`);
