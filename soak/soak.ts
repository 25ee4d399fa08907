import { Leftovers } from './checks/leftovers.ts';
import type { Dice } from './dice.ts';
import { Round } from './round.ts';
import { DEBUGGING, PAUSING_ALL } from './work/index.ts';
import type { World } from './world.ts';

const LONGEST_STORM_MS = 40_000;
const PAUSE_ALL_EVERY = 2;

/**
 * Plays rounds until the time is up, and after each looks at the evidence. Flotilla is restarted in
 * the first half only, so that one process then lives long enough to show a leak.
 */
export async function soak(world: World, dice: Dice, minutes: number): Promise<void> {
  const { machine, farMachine, network, ledger, farLedger, marks, report } = world;
  const machines = [machine, farMachine];
  await network.nats.start();
  await Promise.all(machines.map((one) => one.start()));
  const [near, far] = await Promise.all([Leftovers.watch(machine), Leftovers.watch(farMachine)]);

  const totalMs = minutes * 60_000;
  const began = performance.now();
  let rounds = 0;
  for (let spentMs = 0; spentMs < totalMs; spentMs = performance.now() - began) {
    {
      await using peers = world.dialIn();
      const stormMs = Math.min(totalMs, LONGEST_STORM_MS);
      await new Round(world, peers, dice.split()).play(
        ++rounds % PAUSE_ALL_EVERY === 0 ? PAUSING_ALL : DEBUGGING,
        {
          stormMs,
          restarts: spentMs < totalMs / 2,
        },
      );
    }
    await Promise.all([ledger.audit(), farLedger.audit()]);
    report.note(`At rest, Flotilla holds ${await near.check()}`);
    report.note(`The linked one holds ${await far.check()}`);
    for (const file of marks) file.check();
    report.count('Evidence', 'rounds');
  }

  await Promise.all(machines.map((one) => one.stop('SIGTERM')));
  await Promise.all([near.noProcessesBut(), far.noProcessesBut()]);
  const marked = marks.reduce((sum, { count }) => sum + count, 0);
  report.count('Evidence', 'calls that left a mark', marked);
  report.count('Evidence', 'delegations found in the database as promised', ledger.size);
}
