import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { relay } from '../src-main/cli/relay.ts';

/** One Ctrl-C may arrive from the terminal, again from npm, and again from run.ts's check. */
const ECHO_MS = 1000;

/** A step has failed and has said why; the task ends with the same code. */
export class StepFailed extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super(`A step exited with ${exitCode}`);
    this.exitCode = exitCode;
  }
}

export async function run(program: string, ...args: string[]): Promise<void> {
  const exitCode = await relay(program, args, { echoMs: ECHO_MS });
  if (exitCode !== 0) throw new StepFailed(exitCode);
}

export function node(...args: string[]): Promise<void> {
  return run(process.execPath, ...args);
}

/** Runs an installed package's command under this Node, with no shell between. */
export function tool(packageName: string, command: string, ...args: string[]): Promise<void> {
  const folder = join('node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
    bin: string | Record<string, string>;
  };
  const script = typeof bin === 'string' ? bin : bin[command];
  if (script === undefined) throw new Error(`${packageName} has no command ${command}`);
  return node(join(folder, script), ...args);
}
