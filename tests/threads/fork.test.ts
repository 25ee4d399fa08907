import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pidIn } from '../support/agents/pid-file.ts';
import { isAlive } from '../support/processes.ts';
import { commit, filesIn, git, gitState, ODD_NAMES, setUp, write } from './repository.ts';

test("a fork has the parent's files as they are, and the parent is untouched", async () => {
  const { repo, top, fork, threads } = await setUp({ a: '1', gone: '1', '.gitignore': '*.log' });
  write(repo, { a: 'stashed' });
  git(repo, 'stash');
  write(repo, { a: 'staged' });
  git(repo, 'add', 'a');
  write(repo, { a: 'now', 'x.log': '', ...Object.fromEntries(ODD_NAMES.map((n) => [n, n])) });
  rmSync(join(repo, 'gone'));
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
    writeFileSync(join(repo, '.git/hooks', hook), `#!/bin/sh\n: > ${top}/ran`, { mode: 0o755 });
  }
  const [files, state] = [filesIn(repo), gitState(repo)];

  const thread = await fork();
  expect(existsSync(join(top, 'ran'))).toBe(false);
  expect([filesIn(repo), gitState(repo)]).toEqual([files, state]);
  expect(filesIn(thread.folder)).toEqual({ ...files, 'x.log': undefined });
  expect(thread.branch).toMatch(/^flotilla\/coder-[0-9a-f]{4}$/);
  expect(git(thread.folder, 'status', '--short', '--branch')).toBe(`## ${thread.branch!}`);
  expect(await threads.changes(thread.id)).toEqual({ files: [], fileCount: 0, unmerged: false });
});

test.each<Record<string, string>>([{}, { a: '1' }])('no commits yet, files %o', async (files) => {
  const { repo, fork, threads, root } = await setUp();
  write(repo, files);
  const thread = await fork();
  expect(filesIn(thread.folder)).toEqual(files);
  write(thread.folder, { b: '2' });
  await threads.merge(thread.id);
  expect(filesIn(repo)).toEqual({ ...files, b: '2' });
  expect(git(repo, 'branch', '--list', 'main')).toBe('');
  expect((await threads.changes(root.id)).fileCount).toBe(Object.keys(files).length + 1);
});

test('an empty subfolder of a detached worktree keeps its place', async () => {
  const { repo, top, threads } = await setUp({ a: '1' });
  git(repo, 'worktree', 'add', '--detach', join(top, 'other'));
  mkdirSync(join(top, 'other/sub/dir'), { recursive: true });
  const parent = await threads.adopt(join(top, 'other/sub/dir'));
  const thread = await threads.fork(parent, { name: '../My Agent.lock' });
  expect(thread.folder).toBe(join(thread.worktree!.root, 'sub/dir'));
  expect(git(thread.folder, 'rev-parse', 'HEAD')).toBe(git(repo, 'rev-parse', 'HEAD'));
  write(thread.folder, { b: '2' });
  await threads.merge(thread.id);
  expect(filesIn(join(top, 'other'))).toEqual({ a: '1', 'sub/dir/b': '2' });
  expect(filesIn(repo)).toEqual({ a: '1' });
});

test('edits hidden from git are inherited, and nested repositories are not', async () => {
  const { repo, fork } = await setUp({ a: '1', b: '1' });
  git(repo, 'update-index', '--assume-unchanged', 'a');
  git(repo, 'update-index', '--skip-worktree', 'b');
  git(repo, 'init', 'nested');
  write(repo, { a: 'mine', b: 'mine', 'nested/c': '' });
  expect(filesIn((await fork()).folder)).toEqual({ a: 'mine', b: 'mine' });
});

test('forks at once all work, and outlive a restart', async () => {
  const { repo, fork, reopen, root } = await setUp({ a: '1' });
  write(repo, { a: '2' });
  const forks = await Promise.all(Array.from({ length: 6 }, () => fork()));
  expect(new Set(forks.map(({ branch }) => branch)).size).toBe(6);
  for (const { folder } of forks) expect(filesIn(folder)).toEqual({ a: '2' });
  const again = await reopen();
  expect(new Set(await again.worktrees())).toEqual(new Set(forks));
  expect(await again.get(root.id)).toEqual(root);
  expect(await again.get('../worktrees')).toBeUndefined();
});

test('a folder that git does not track forks to an empty one', async () => {
  const { top, repo, threads, home } = await setUp({ '.gitignore': 'ignored/' });
  write(top, { 'plain/a': '1', 'my repo/ignored/a': '1' });
  for (const folder of [join(top, 'plain'), join(repo, 'ignored')]) {
    const parent = await threads.adopt(folder);
    expect(await threads.inRepository(parent)).toBe(false);
    const thread = await threads.fork(parent, { name: 'coder' });
    expect(thread).toMatchObject({ ownWorktree: false, parent: parent.id });
    expect(join(thread.folder, '..')).toBe(home.scratch);
    expect(readdirSync(thread.folder)).toEqual([]);
    await expect(threads.changes(thread.id)).rejects.toThrow('Git does not track');
  }
});

test('without git, a folder is adopted and is in no repository', async () => {
  const { repo, top, threads, spawner } = await setUp({ a: '1' });
  vi.spyOn(spawner, 'userEnvironment').mockResolvedValue({ PATH: top });
  expect(await threads.inRepository(await threads.adopt(repo))).toBe(false);
});

test('a failed set-up is reported with its output, and leaves nothing', async () => {
  const { repo, fork, threads, home } = await setUp({ a: '1' });
  await expect(fork(['sh', '-c', 'echo out; echo err >&2; exit 3'])).rejects.toThrow(
    /ended with 3\.\nout\nerr$/,
  );
  expect(await threads.worktrees()).toEqual([]);
  expect(readdirSync(home.worktrees)).toEqual([]);
  expect(git(repo, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('a checkout that fails leaves nothing', async () => {
  const { repo, fork, home } = await setUp({ a: '1', '.gitattributes': 'a filter=broken' });
  for (const [key, value] of Object.entries({ clean: 'cat', smudge: 'false', required: 'true' })) {
    git(repo, 'config', `filter.broken.${key}`, value);
  }
  await expect(fork()).rejects.toThrow('smudge filter broken failed');
  expect(readdirSync(home.worktrees)).toEqual([]);
  expect(git(repo, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('an abort ends the set-up', async () => {
  const { top, threads, root, home } = await setUp({ a: '1' });
  const abort = new AbortController();
  const setup = ['sh', '-c', `echo $$ > ${top}/pid; exec sleep 100`];
  const forking = threads.fork(root, { name: 'coder', setup, signal: abort.signal });
  const pid = await pidIn(join(top, 'pid'));
  abort.abort(new Error('cancelled'));
  await expect(forking).rejects.toThrow('cancelled');
  expect(isAlive(pid)).toBe(false);
  expect(readdirSync(home.worktrees)).toEqual([]);
});

test('changes are those of the thread, committed or not', async () => {
  const { repo, fork, threads } = await setUp({ a: '1\n', old: 'same\n', gone: 'x\n' });
  write(repo, { a: '2\n', inherited: '' });
  const { id, folder } = await fork();
  git(folder, 'mv', 'old', 'b\tnew');
  commit(folder, { a: 'é\n3\n' });
  rmSync(join(folder, 'gone'));
  write(folder, { big: 'x\n'.repeat(300_000), bin: '\0', 'z\n': '' });
  const text = { binary: false, added: 0, removed: 0 };
  const same = { before: 'same\n', after: 'same\n' };
  expect((await threads.changes(id)).files).toEqual([
    {
      ...text,
      path: 'a',
      status: 'modified',
      added: 2,
      removed: 1,
      before: '2\n',
      after: 'é\n3\n',
    },
    { ...text, ...same, path: 'b\tnew', status: 'renamed', renamedFrom: 'old' },
    {
      ...text,
      path: 'big',
      status: 'added',
      added: 300_000,
      tooLarge: expect.stringMatching(/512/),
    },
    { ...text, path: 'bin', status: 'added', binary: true },
    { ...text, path: 'gone', status: 'deleted', removed: 1, before: 'x\n' },
    { ...text, path: 'z\n', status: 'added', after: '' },
  ]);
});

test("an adopted subfolder's changes are against HEAD, and bounded in all", async () => {
  const { repo, threads } = await setUp({ 'sub/a': '1', outside: '1' });
  const many = Array.from({ length: 2001 }, (_, at) => [`sub/f${at}`, 'x'.repeat(5000)] as const);
  write(repo, { outside: '2', 'sub/a': '2', ...Object.fromEntries(many) });
  const { files, fileCount } = await threads.changes((await threads.adopt(join(repo, 'sub'))).id);
  expect([files.length, fileCount]).toEqual([2000, 2002]);
  expect(files[0]).toMatchObject({ path: 'sub/a', before: '1', after: '2' });
  expect(files.at(-1)?.tooLarge).toContain('8192 KiB in all');
});
