// Every npm script starts here.
import { join } from 'node:path';
import { Refusal } from '../src-main/base/refusal.ts';
import { installDependencies } from './dependencies.ts';
import { StepFailed } from './steps.ts';
import { TASKS } from './tasks.ts';

const ORPHAN_CHECK_MS = 100;

// npm passes a signal to the shell that it runs us in. Some shells die of it and pass nothing on.
const parent = process.ppid;
const orphanCheck = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(orphanCheck);
  process.kill(process.pid, 'SIGTERM');
}, ORPHAN_CHECK_MS).unref();

const [name = '', ...args] = process.argv.slice(2);
process.chdir(join(import.meta.dirname, '..'));

try {
  const task = TASKS[name];
  if (!task) throw new Refusal('invalid', `The tasks are: ${Object.keys(TASKS).join(', ')}`);
  await installDependencies();
  await task(...args);
} catch (error) {
  if (!(error instanceof StepFailed))
    console.error(error instanceof Refusal ? error.message : error);
  process.exitCode = error instanceof StepFailed ? error.exitCode : 1;
}
