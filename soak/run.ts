import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packageRoot } from '../src-main/base/programs.ts';
import { Dice } from './dice.ts';
import { enterOwnMounts } from './disk.ts';
import { Report } from './report.ts';
import { soak } from './soak.ts';
import { World } from './world.ts';

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '30' },
    seed: { type: 'string', default: String(randomInt(1_000_000)) },
  },
});
const minutes = Number(values.minutes);
if (!(minutes > 0)) throw new Error(`--minutes must be a number above 0, not "${values.minutes}".`);
enterOwnMounts();

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'flotilla-soak-')));
const report = new Report();
const app = process.env.FLOTILLA_TEST_APP ?? packageRoot;
const world = await World.make({ app, folder, report });
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => report.fail(`Stopped by ${name}`));

report.note(`Soaking for ${minutes} minutes, with --seed ${values.seed}`);
if (!world.disk)
  report.note('No tmpfs may be mounted here, so only a file size limit fails writes');
try {
  await Promise.race([soak(world, new Dice(values.seed), minutes), report.failed]);
  console.log(`\n${String(report)}\n\nNo violations.`);
  world[Symbol.dispose]();
  rmSync(folder, { recursive: true });
} catch (error) {
  report.note(`FAILED. The evidence is in ${folder}`);
  console.error(error);
  // The disk goes with the world.
  spawnSync('cp', ['-r', world.machine.home.root, join(folder, 'near/kept-home')]);
  world[Symbol.dispose]();
  process.exit(1);
}
