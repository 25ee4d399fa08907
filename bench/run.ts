import { availableParallelism, cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { SCENARIOS } from './scenarios/index.ts';
import type { Effort, Row } from './scenarios/scenario.ts';
import { tableOf } from './table.ts';

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const command = new Command('bench')
  .option('--rounds <count>', 'timed rounds for each contestant and load', positive, 5)
  .option('--seconds <length>', 'the length of one round', positive, 2)
  .option('--only <words>', 'just the scenarios whose title has these words', '')
  .parse();
const { only, ...effort } = command.opts<Effort & { only: string }>();

const processor = cpus()[0]?.model ?? 'unknown processor';
console.log(`${processor}, ${availableParallelism()} cores, Node ${process.versions.node}`);
const rows: Row[] = [];
for (const scenario of SCENARIOS) {
  if (!scenario.title.toLowerCase().includes(only.toLowerCase())) continue;
  console.error(`${scenario.title}…`);
  try {
    rows.push(...(await scenario.run(effort)));
  } catch (error) {
    // The other scenarios' figures still hold.
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(`\n${tableOf(rows)}`);
