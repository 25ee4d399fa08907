import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import type { Clock } from '../../base/clock.ts';
import type { Environment } from '../../base/process/environment.ts';
import { Refusal } from '../../base/refusal.ts';
import { shellQuoted } from '../../base/shell-quote.ts';
import { within } from '../../base/within.ts';
import type { Programs } from './programs.ts';

/** A terminal that cannot open, as for want of a display, has exited by then. */
const OPEN_WAIT_MS = 700;
const COPY_INSTEAD = 'Copy the command and run it in a terminal of your own.';
const ON_WINDOWS = process.platform === 'win32';

/** Each terminal, with the arguments that come before a command. */
const TERMINALS = {
  'xdg-terminal-exec': [],
  'x-terminal-emulator': ['-e'],
  'gnome-terminal': ['--'],
  konsole: ['-e'],
  'xfce4-terminal': ['-x'],
  kitty: [],
  alacritty: ['-e'],
  xterm: ['-e'],
};
const THEN_WAIT = `printf '\\nPress Enter to close this window. '; read -r _`;
const APPLESCRIPT = [
  'on run argv',
  'tell application "Terminal" to do script (item 1 of argv)',
  'tell application "Terminal" to activate',
  'end run',
];

/** A command as one would type it into this platform's shell. */
export function commandLine(command: readonly string[]): string {
  return command.map(quoted).join(' ');
}

function quoted(word: string): string {
  if (/^[\w@+:,./-]+$/.test(word)) return word;
  return ON_WINDOWS ? `"${word}"` : shellQuoted(word);
}

/** The window is the person's, like the browser that it may open, so it outlives Flotilla. */
export async function openTerminal(
  line: string,
  { programs, env, clock }: { programs: Programs; env: Environment; clock: Clock },
): Promise<void> {
  const [program = '', ...args] = await terminalCommand(line, programs);
  const terminal = spawn(program, args, {
    cwd: homedir(),
    env,
    detached: true,
    stdio: 'ignore',
    windowsVerbatimArguments: true,
  });
  terminal.unref();
  const exit = await within(clock, OPEN_WAIT_MS, once(terminal, 'exit')).catch(() => ['failed']);
  if (exit && exit[0] !== 0) {
    throw new Refusal('unavailable', `${program} could not open a window. ${COPY_INSTEAD}`);
  }
}

async function terminalCommand(line: string, programs: Programs): Promise<string[]> {
  if (ON_WINDOWS) return ['cmd.exe', '/s', '/k', `"${line}"`];
  if (process.platform === 'darwin') {
    return ['/usr/bin/osascript', ...APPLESCRIPT.flatMap((step) => ['-e', step]), line];
  }
  for (const [name, args] of Object.entries(TERMINALS)) {
    const path = await programs.locate(name);
    if (path !== undefined) return [path, ...args, '/bin/sh', '-c', `${line}; ${THEN_WAIT}`];
  }
  throw new Refusal('unavailable', `There is no terminal on your PATH. ${COPY_INSTEAD}`);
}
