import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import type { Readable } from 'node:stream';
import type { Clock } from '../clock.ts';
import { within } from '../within.ts';

const TIMEOUT_MS = 5000;
/** Sets the variables apart from whatever the profile prints. */
const FENCE = '==flotilla-env==';
const ARGS = ['-i', '-l', '-c', `echo '${FENCE}'; /usr/bin/env -0; echo '${FENCE}'`];

/**
 * The variables that the user's profile sets. The shell has no input and a session of its own,
 * so it cannot take over Flotilla's terminal, and it is ended if it hangs. It is no process tree:
 * what a profile starts on purpose, such as an SSH agent, must live on.
 */
export async function loginVariables(clock: Clock): Promise<Record<string, string>> {
  const program = process.env.SHELL ?? userInfo().shell ?? '/bin/sh';
  const shell = spawn(program, ARGS, { detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  shell.on('error', (error) => shell.stdout.destroy(error));
  const kill = (): void => {
    const running = shell.exitCode === null && shell.signalCode === null;
    if (running && shell.pid !== undefined) process.kill(-shell.pid, 'SIGKILL');
  };
  process.once('exit', kill);
  try {
    const listing = await within(clock, TIMEOUT_MS, fenced(shell.stdout));
    if (listing !== undefined) return variablesIn(listing);
    kill();
    throw new Error(`${program} took over ${TIMEOUT_MS} ms`);
  } finally {
    process.off('exit', kill);
    shell.stdout.destroy();
  }
}

async function fenced(output: Readable): Promise<string> {
  let text = '';
  for await (const chunk of output.setEncoding('utf8') as AsyncIterable<string>) {
    text += chunk;
    const [, listing, after] = text.split(`${FENCE}\n`);
    if (listing !== undefined && after !== undefined) return listing;
  }
  throw new Error('The shell ended without listing its variables');
}

function variablesIn(listing: string): Record<string, string> {
  const pairs = listing.matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return Object.fromEntries(pairs.map(([, name = '', value = '']) => [name, value]));
}
