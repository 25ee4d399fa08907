// Locks a home, starts a child that outlives it, and prints that child's pid.
import { spawn } from 'node:child_process';
import { lockHome } from '../../src-main/base/home-lock.ts';
import { homeAt } from '../../src-main/base/home.ts';

const lock = lockHome(homeAt(process.argv[2] ?? ''));
process.on('exit', () => {
  lock[Symbol.dispose]();
});
process.stdout.write(`${spawn('sleep', ['60'], { stdio: 'ignore' }).pid}\n`);
