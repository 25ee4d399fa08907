// Every npm script starts here, under whichever Node the machine has, and goes on in tasks.ts.
import { fileURLToPath } from 'node:url';
import { supportedNode } from '../bin/bootstrap/node.js';
import { relay } from '../bin/bootstrap/relay.js';

const ORPHAN_CHECK_MS = 100;
/** One Ctrl-C may arrive from the terminal, again from npm, and again from the check below. */
const ECHO_MS = 1000;

// npm passes a signal to the shell that it runs us in. Some shells die of it and pass nothing on.
const parent = process.ppid;
const orphanCheck = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(orphanCheck);
  process.kill(process.pid, 'SIGTERM');
}, ORPHAN_CHECK_MS).unref();

const tasks = fileURLToPath(new URL('tasks.ts', import.meta.url));
const args = [tasks, ...process.argv.slice(2)];
process.exitCode = await relay(supportedNode(), args, { echoMs: ECHO_MS });
