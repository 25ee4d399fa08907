// Records some work, says that it is stored, and goes on writing until it is killed.
import { pino } from 'pino';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { History } from '../../src-main/history/history.ts';
import { announcer } from './records.ts';

const bus = new Bus(console.error);
const history = await History.open({
  ...{ file: process.argv[2] ?? '', bus, clock, mask: new Mask(), log: pino({ enabled: false }) },
  isPrivate: (namespace) => namespace === 'private',
});
const open = announcer(bus);
open.end(open.start('finished', { session: 'done' }), { result: 'kept' });
open.start('unfinished', { session: 'live' });
open.session('done', { state: 'completed' });
open.session('live', { state: 'paused' });
announcer(bus, 'private').start('CONFIDENTIAL');

for (let round = 0; ; round++) {
  for (let count = 0; count < 100; count++) open.end(open.start('x'.repeat(1024)));
  if (round === 5) process.stdout.write('stored\n');
  await history.flush();
}
