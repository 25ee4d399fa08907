import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as crossSpawn from 'cross-spawn';
import which from 'which';
import type { Clock } from '../clock.ts';
import type { Log } from '../log.ts';
import { Refusal } from '../refusal.ts';
import { inheritable, userEnvironment, type Environment } from './environment.ts';
import { TreeRegister } from './register.ts';
import { processTable, TAG_VARIABLE } from './table.ts';
import { ProcessTree } from './tree.ts';

/** Tags are too large to limit anything, and too many to collide. */
const TAG_RANGE = [2 ** 40, 2 ** 48] as const;
const SWEEP_AFTER_MS = 50;

export interface Program {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env?: Environment;
  /** Names of the user's variables that it inherits besides the usual ones. */
  readonly inherit?: readonly RegExp[];
  /** Calls the start off, if the process has not been made yet. */
  readonly signal?: AbortSignal;
}

/** Starts every child process, and sees to it that none outlives Flotilla. */
export class Spawner implements AsyncDisposable {
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #trees = new Set<ProcessTree>();
  #userEnvironment?: Promise<Environment>;
  #register?: TreeRegister;
  #prlimit?: Promise<string | null>;
  #sweep?: Promise<void>;
  #disposed = false;

  constructor({ clock, log }: { clock: Clock; log: Log }) {
    this.#clock = clock;
    this.#log = log;
    process.on('exit', this.killAllNow);
  }

  /** Ends what a killed run recorded in `folder`, and records this run's processes there. */
  async takeOver(folder: string): Promise<void> {
    this.#register = await TreeRegister.open(folder, this.#clock, this.#log);
  }

  /** All of the user's variables, keys included. The login shell is asked once, on first need. */
  userEnvironment(): Promise<Environment> {
    return (this.#userEnvironment ??= userEnvironment(this.#clock, this.#log));
  }

  async spawn({
    command: [name = '', ...args],
    cwd,
    env,
    inherit,
    signal,
  }: Program): Promise<ProcessTree> {
    const tag = String(randomInt(...TAG_RANGE));
    const user = await this.userEnvironment();
    const childEnv: Environment = { ...inheritable(user, inherit), ...env, [TAG_VARIABLE]: tag };
    await requireFolder(cwd);
    const program = await findProgram(name, cwd, childEnv.PATH);
    const [file = program, ...argv] = [
      ...(await this.#limitMarker(tag, user.PATH)),
      program,
      ...args,
    ];
    if (this.#disposed) throw new Refusal('unavailable', 'Flotilla is quitting.');
    signal?.throwIfAborted();

    const since = processTable.now();
    const detached = process.platform !== 'win32';
    // On Windows, Node itself refuses a .cmd file, which is how npm installs every command.
    const child = crossSpawn.spawn(file, argv, { cwd, env: childEnv, detached, windowsHide: true });
    // Without a pid, this rejects with the reason.
    if (child.pid === undefined) await once(child, 'spawn');
    const tree = new ProcessTree({ child, tag, since }, this.#clock, this.#log);
    this.#trees.add(tree);
    // What a process leaves behind ends with it.
    const gone = tree.exited
      .then(() => this.#nextSweep())
      .then(() => tree.stop())
      .then(() => this.#trees.delete(tree));
    this.#register?.keep({ tag, pid: child.pid ?? 0, since, until: processTable.now() }, gone);
    return tree;
  }

  /** Runs by itself when the process exits. */
  readonly killAllNow = (): void => {
    for (const tree of this.#trees) tree.killNow();
  };

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    await Promise.all(this.#trees.values().map((tree) => tree.stop()));
    await this.#register?.[Symbol.asyncDispose]();
    process.off('exit', this.killAllNow);
  }

  /**
   * Linux ignores the limit on file locks but hands it down, so as a mark it survives what a
   * variable does not: a cleared environment and a rewritten process title.
   */
  async #limitMarker(tag: string, path?: string): Promise<string[]> {
    if (process.platform !== 'linux') return [];
    const prlimit = await (this.#prlimit ??= which('prlimit', { path, nothrow: true }));
    return prlimit ? [prlimit, `--locks=${tag}:`, '--'] : [];
  }

  /** Short programs such as git come in runs, which can share a reading of the process table. */
  #nextSweep(): Promise<void> {
    return (this.#sweep ??= sleep(SWEEP_AFTER_MS).then(() => (this.#sweep = undefined)));
  }
}

async function requireFolder(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) throw new Refusal('invalid', `There is no working folder ${path}.`);
}

/** The path of a program, or a refusal that says why there is none. */
export async function findProgram(name: string, cwd: string, path?: string): Promise<string> {
  const bare = basename(name) === name;
  const wanted = bare ? name : resolve(cwd, name.replace(/^~(?=[/\\])/, homedir));
  const found = await which(wanted, { path, nothrow: true });
  if (found) return found;
  throw new Refusal(
    'not-found',
    bare
      ? `"${name}" is not on your PATH. Install it, or give its full path.`
      : `${wanted} does not exist or is not executable.`,
  );
}
