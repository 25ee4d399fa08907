import { devNull } from 'node:os';
import { buffer, text } from 'node:stream/consumers';
import type { Environment } from '../base/process/environment.ts';
import type { Spawner } from '../base/process/spawner.ts';
import { Refusal } from '../base/refusal.ts';

/** Whatever the repository's settings say: no hooks, no daemons, and no guessing at folders. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'submodule.recurse=false',
  'merge.directoryRenames=false',
].flatMap((setting) => ['-c', setting]);

/** Flotilla signs its own commits, so the person need have no identity set. */
const ENVIRONMENT = {
  LC_ALL: 'C',
  GIT_AUTHOR_NAME: 'Flotilla',
  GIT_AUTHOR_EMAIL: 'flotilla@localhost',
  GIT_COMMITTER_NAME: 'Flotilla',
  GIT_COMMITTER_EMAIL: 'flotilla@localhost',
};
const INHERITED = [/^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$/];

interface RunOptions {
  readonly input?: string | Buffer;
  /** Exit code 1 is an answer ("no", "conflicts"), not a failure. */
  readonly mayDecline?: boolean;
}

/** Runs git in one folder. */
export class Git {
  readonly folder: string;
  readonly #spawner: Spawner;
  readonly #env: Environment;

  constructor(spawner: Spawner, folder: string, env: Environment = ENVIRONMENT) {
    this.folder = folder;
    this.#spawner = spawner;
    this.#env = env;
  }

  at(folder: string): Git {
    return new Git(this.#spawner, folder);
  }

  withIndex(file: string): Git {
    return new Git(this.#spawner, this.folder, { ...this.#env, GIT_INDEX_FILE: file });
  }

  async run(
    args: readonly string[],
    { input, mayDecline = false }: RunOptions = {},
  ): Promise<{ output: Buffer; declined: boolean }> {
    const git = await this.#spawner.spawn({
      command: ['git', ...SETTINGS, ...args],
      cwd: this.folder,
      env: this.#env,
      inherit: INHERITED,
    });
    git.stdin.end(input);
    const [output, complaint, exit] = await Promise.all([
      buffer(git.stdout),
      text(git.stderr),
      git.exited,
    ]);
    if (exit === 0 || (exit === 1 && mayDecline)) return { output, declined: exit === 1 };
    const cause = complaint.trim() || `it ended with ${exit}`;
    throw new Refusal('unavailable', `git ${args[0] ?? ''} failed in ${this.folder}: ${cause}`);
  }

  async line(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: readonly string[]): Promise<string[]> {
    return (await this.line(args)).split('\0').slice(0, -1);
  }

  /** The object that a name stands for, if there is one. */
  async resolve(name: string): Promise<string | undefined> {
    const id = await this.line(['rev-parse', '--quiet', '--verify', name], { mayDecline: true });
    return id === '' ? undefined : id;
  }

  treeOf(commit: string): Promise<string> {
    return this.line(['rev-parse', `${commit}^{tree}`]);
  }

  /** Makes a commit that no branch points to. */
  commit(tree: string, parent: string | undefined, message: string): Promise<string> {
    const parents = parent === undefined ? [] : ['-p', parent];
    return this.line(['commit-tree', '--no-gpg-sign', ...parents, '-m', message, tree]);
  }
}
