// Every npm script starts here, under whichever Node the machine has, and goes on in tasks.ts.
import { fileURLToPath } from 'node:url';
import { supportedNode } from '../bin/bootstrap/node.js';
import { relay } from '../bin/bootstrap/relay.js';

/** Ctrl-C arrives twice: from the terminal, and again from npm. */
const NPM_ECHO_MS = 250;

const tasks = fileURLToPath(new URL('tasks.ts', import.meta.url));
process.exitCode = await relay(supportedNode(), [tasks, ...process.argv.slice(2)], {
  echoMs: NPM_ECHO_MS,
});
