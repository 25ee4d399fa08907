import { chmodSync, existsSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commit, filesIn, git, gitState, lines, ODD_NAMES, setUp, write } from './repository.ts';

describe('merge', () => {
  test('works on a dirty checkout that has moved on, and changes only files', async () => {
    const { repo, fork, threads } = await setUp({ a: lines(), gone: 'x', run: 'y' });
    write(repo, { a: lines({ 1: 'inherited' }), draft: 'inherited' });
    const { id, folder } = await fork();
    commit(folder, { a: lines({ 1: 'inherited', 5: 'thread' }) });
    const odd = Object.fromEntries(ODD_NAMES.map((name) => [name, name]));
    write(folder, { ...odd, draft: 'thread' });
    rmSync(join(folder, 'gone'));
    chmodSync(join(folder, 'run'), 0o755);
    symlinkSync('a', join(folder, 'link'));
    write(repo, { later: '1', staged: '1', a: lines({ 1: 'inherited', 9: 'person' }) });
    git(repo, 'add', 'later', 'staged');
    git(repo, 'commit', '-m', 'Later', 'later');
    const state = gitState(repo);

    const { files } = await threads.merge(id);
    expect(files).toHaveLength(ODD_NAMES.length + 5);
    const a = lines({ 1: 'inherited', 5: 'thread', 9: 'person' });
    expect(filesIn(repo)).toEqual({
      ...odd,
      a,
      draft: 'thread',
      later: '1',
      staged: '1',
      run: 'y',
    });
    expect(statSync(join(repo, 'run')).mode & 0o100).toBe(0o100);
    expect(readlinkSync(join(repo, 'link'))).toBe('a');
    expect(gitState(repo)).toEqual(state);
  });

  test('a later merge brings only what is new, even after garbage collection', async () => {
    const { repo, fork, threads } = await setUp({ a: '1' });
    write(repo, { dropped: 'inherited' });
    const { id, folder } = await fork();
    rmSync(join(repo, 'dropped'));
    write(folder, { a: 'thread' });
    await threads.merge(id);
    expect(await threads.changes(id)).toMatchObject({ fileCount: 1, unmerged: false });
    write(repo, { a: 'person' });
    write(folder, { b: 'more' });
    git(repo, 'gc', '--prune=now');
    expect(await threads.changes(id)).toMatchObject({ fileCount: 2, unmerged: true });
    await threads.merge(id);
    expect(filesIn(repo)).toEqual({ a: 'person', b: 'more' });
  });

  test('a conflict is explained by file, changes nothing, and can be settled', async () => {
    const { repo, fork, threads } = await setUp({ both: 'b', here: 'h', there: 't' });
    const { id, folder } = await fork();
    write(folder, { both: '1', there: '1', 'n w': '1', clean: '1', spot: '1' });
    write(repo, { both: '2', here: '2', 'n w': '2', 'spot/in': '2' });
    rmSync(join(folder, 'here'));
    rmSync(join(repo, 'there'));
    const before = [filesIn(repo), filesIn(folder), gitState(repo)];
    await expect(threads.merge(id)).rejects.toThrow(
      [
        '- both: the thread and the folder changed the same part of it',
        '- here: the thread deleted it, and the folder changed it',
        '- n w: the thread and the folder both added it, with different contents',
        '- spot: the two sides moved it differently, or one has a folder in its place',
        '- there: the thread changed it, and the folder deleted it',
      ].join('\n'),
    );
    expect([filesIn(repo), filesIn(folder), gitState(repo)]).toEqual(before);

    for (const name of ['there', 'spot', 'n w']) rmSync(join(folder, name));
    write(folder, { both: '2', here: 'h' });
    expect((await threads.merge(id)).files).toEqual([{ path: 'clean', status: 'added' }]);
  });

  test('never overwrites an ignored file', async () => {
    const { repo, fork, threads } = await setUp({ '.gitignore': '.env\nout\nlog' });
    write(repo, { '.env': 'secret', 'out/mine': '1', log: '1' });
    const { id, folder } = await fork();
    write(folder, { '.gitignore': '', '.env': '', 'out/mine': '', 'out/new': '', 'log/x': '' });
    const before = filesIn(repo);
    await expect(threads.merge(id)).rejects.toThrow(/again:\n- .env\n- log\/x\n- out\/mine$/);
    expect(filesIn(repo)).toEqual(before);
  });

  test('loses nothing outside the folders of a sparse checkout', async () => {
    const { repo, fork, threads } = await setUp({ 'in/a': '1', 'out/b': '1', 'out/c': '1' });
    git(repo, 'sparse-checkout', 'set', '--sparse-index', 'in');
    write(repo, { 'mine/notes': 'person' });
    const { id, folder } = await fork();
    write(folder, { 'out/b': 'thread', 'new/d': 'thread' });
    await threads.merge(id);
    const merged = { 'out/b': 'thread', 'new/d': 'thread' };
    expect(filesIn(repo)).toEqual({ ...merged, 'in/a': '1', 'mine/notes': 'person' });
  });

  test('keeps CRLF where git converts line ends', async () => {
    const { repo, fork, threads } = await setUp({ '.gitattributes': 'a eol=crlf', a: '1\r\n' });
    const { id, folder } = await fork();
    write(folder, { a: '1\r\n2\r\n' });
    await threads.merge(id);
    expect(filesIn(repo).a).toBe('1\r\n2\r\n');
  });
});

describe('remove', () => {
  test('is refused until the changes are merged, then leaves no trace', async () => {
    const { repo, fork, threads, root, bus } = await setUp({ a: '1' });
    const announced: string[] = [];
    bus.on('thread.changed', (id) => announced.push(id));
    const { id, folder } = await fork();
    write(folder, { b: '2' });
    await expect(threads.remove(id)).rejects.toThrow('not merged:\n- b');
    await expect(threads.remove(root.id)).rejects.toThrow('not a worktree that Flotilla made');
    await threads.merge(id);
    expect(await threads.remove(id)).toEqual({});
    expect(existsSync(folder)).toBe(false);
    expect(git(repo, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
    expect(git(repo, 'worktree', 'list')).not.toContain('flotilla/coder');
    expect(await threads.get(id)).toBeUndefined();
    expect(announced).toEqual([id, id, id]);
  });

  test('keeps commits: those on no branch refuse it, and a branch with some stays', async () => {
    const { repo, fork, threads } = await setUp({ a: '1' });
    const { id, folder, branch } = await fork();
    git(folder, 'switch', '--detach');
    commit(folder, { a: '2' });
    await threads.merge(id);
    await expect(threads.remove(id)).rejects.toThrow('is on no branch');
    git(folder, 'switch', '-C', branch!);
    expect(await threads.remove(id)).toEqual({ keptBranch: branch });
    expect(git(repo, 'show', `${branch!}:a`)).toBe('2');
  });

  test("the set-up's files may go; the agent's ignored files and repositories may not", async () => {
    const { fork, threads } = await setUp({ '.gitignore': 'deps\n*.log' });
    const setup = ['sh', '-c', 'mkdir deps; echo 1 > deps/a; echo 1 > lock'];
    const [untouched, used] = await Promise.all([fork(setup), fork(setup)]);
    expect((await threads.changes(untouched.id)).files).toEqual([]);
    await threads.remove(untouched.id);
    expect(existsSync(untouched.folder)).toBe(false);
    git(used.folder, 'init', 'nested');
    write(used.folder, { 'deps/a': 'patched', 'notes.log': 'findings' });
    await expect(threads.remove(used.id)).rejects.toThrow('\n- deps/\n- nested/\n- notes.log');
  });

  test('work inside a submodule refuses it', async () => {
    const { repo, fork, threads } = await setUp({ a: '1' });
    git(repo, 'init', 'lib');
    commit(join(repo, 'lib'), { b: '1' });
    commit(repo, {});
    const { id, folder } = await fork();
    write(folder, { 'lib/work': '1' });
    await expect(threads.remove(id)).rejects.toThrow('\n- lib');
    rmSync(join(folder, 'lib/work'));
    expect(await threads.remove(id)).toEqual({});
  });

  test("a fork's fork merges up one level, and holds its parent in place", async () => {
    const { repo, fork, threads } = await setUp({ a: '1' });
    const child = await fork();
    const grandchild = await threads.fork(child, { name: 'helper' });
    write(grandchild.folder, { b: '2' });
    await expect(threads.remove(child.id)).rejects.toThrow(grandchild.branch);
    await threads.merge(grandchild.id);
    expect(filesIn(repo)).toEqual({ a: '1' });
    await threads.merge(child.id);
    expect(filesIn(repo)).toEqual({ a: '1', b: '2' });
  });

  test('a worktree deleted by hand is forgotten; one whose repository is gone is kept', async () => {
    const { repo, fork, threads } = await setUp({ a: '1' });
    const [deleted, orphan] = await Promise.all([fork(), fork()]);
    rmSync(deleted.folder, { recursive: true });
    expect(await threads.remove(deleted.id)).toEqual({});
    rmSync(repo, { recursive: true });
    await expect(threads.remove(orphan.id)).rejects.toThrow('no longer a checkout');
    expect(filesIn(orphan.folder)).toEqual({ a: '1' });
  });
});

test('with no room for a temporary file, a merge is refused by its cause', async () => {
  const { threads, fork, top } = await setUp({ 'a.txt': 'a' });
  const thread = await fork();
  vi.stubEnv('TMPDIR', join(top, 'missing'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(threads.merge(thread.id)).rejects.toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining('missing') as string,
  });
});
