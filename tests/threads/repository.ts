import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { Threads } from '../../src-main/threads/threads.ts';
import { sandbox } from '../support/agents/sandbox.ts';
import { baseParts } from '../support/stores.ts';

export type Files = Record<string, string>;

export const ODD_NAMES = ['-rf', 'a b', 'né 日本', 'q"\\', 'new\nline', 'tab\t', ':(top)*', '$(x)'];

/** The identity is given per command, so the repository itself has none. */
export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe' })
    .toString()
    .trimEnd();
}

export function write(folder: string, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function commit(folder: string, files: Files) {
  write(folder, files);
  git(folder, 'add', '-A');
  git(folder, 'commit', '-m', 'Work');
}

export function filesIn(folder: string): Files {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
      .filter((path) => !/(^|\/)\.git(\/|$)/.test(path))
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );
}

/** All of a checkout's state that is not its files. */
export function gitState(repo: string) {
  return {
    index: readFileSync(join(repo, '.git/index'), 'hex'),
    head: git(repo, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    stash: git(repo, 'stash', 'list'),
  };
}

/** Nine lines, with some replaced by number. */
export function lines(changed: Record<number, string> = {}) {
  return Array.from({ length: 9 }, (_, at) => `${changed[at + 1] ?? at + 1}\n`).join('');
}

/** A store, and a thread on a repository that has `files` committed. */
export async function setUp(files?: Files) {
  const top = sandbox();
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  const repo = join(top, 'my repo');
  git(top, 'init', '-b', 'main', repo);
  if (files) commit(repo, files);
  const base = baseParts();
  const spawner = new Spawner(base);
  onTestFinished(() => spawner[Symbol.asyncDispose]());
  const parts = { ...base, spawner, home: homeAt(join(top, 'home')) };
  const threads = await Threads.open(parts);
  const root = await threads.adopt(repo);
  const fork = (setup?: string[]) => threads.fork(root, { name: 'coder', setup });
  return { ...parts, top, repo, threads, root, fork, reopen: () => Threads.open(parts) };
}
