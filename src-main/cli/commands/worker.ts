import { InvalidArgumentError, type Command } from 'commander';
import { pairIn } from '../input.ts';
import { command } from '../program.ts';
import type { WorkerFlags } from '../worker.ts';

const MAX_CAPACITY = 1000;

const HELP = `
It runs the command once for each task: the prompt on stdin, the result on stdout.
An exit code other than 0 fails the task. \`flotilla keys create NAME\` gives
the line that sets FLOTILLA_URL, FLOTILLA_KEY, FLOTILLA_NAMESPACE and FLOTILLA_NAME.`;

export function addWorkerCommand(program: Command): void {
  command(
    program,
    'worker',
    'join the fleet as a worker that runs a program',
    'worker -- tr a-z A-Z',
    'worker --label skill=lint --capacity 4 -- ./lint.sh',
  )
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .passThroughOptions()
    .option('--label <key=value>', 'a label that targets can match; repeatable', addLabel)
    .option('--capacity <number>', 'how many tasks to run at once', parseCapacity, 1)
    .option('--allow-insecure', 'let the key travel unencrypted to another machine')
    .addHelpText('after', HELP)
    .action(async (words: string[], flags: WorkerFlags) => {
      const { work } = await import('../worker.ts');
      await work(words, flags);
    });
}

function addLabel(text: string, labels: WorkerFlags['label']): WorkerFlags['label'] {
  const [key, value] = pairIn(text);
  return { ...labels, [key]: value };
}

function parseCapacity(text: string): number {
  const capacity = Number(text);
  if (Number.isInteger(capacity) && capacity >= 1 && capacity <= MAX_CAPACITY) return capacity;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_CAPACITY}.`);
}
