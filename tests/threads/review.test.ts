import { existsSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTestFleet } from '../support/fleet.ts';
import { commit, filesIn, git, setUp, write } from './repository.ts';

const comments = [
  { path: 'b', side: 'after', line: 1, quote: '2', text: 'Make it three' },
  { path: 'a', side: 'before', line: 1, quote: '1', text: 'Put this back' },
] as const;

test('keeping the branch commits all the work there, and leaves the checkout alone', async () => {
  const { threads, repo, fork } = await setUp({ a: '1', '.gitignore': '*.env' });
  const { id, folder, branch = '' } = await fork();
  commit(folder, { a: '2' });
  write(folder, { b: 'new', 'my.env': 'only here' });
  await expect(threads.keepBranch(id)).rejects.toThrow('my.env');
  expect(git(folder, 'status', '--porcelain')).toBe('?? b');
  git(folder, 'clean', '-fX');
  git(folder, 'switch', '--detach');
  await expect(threads.keepBranch(id)).rejects.toThrow(`no longer on ${branch}`);
  git(folder, 'switch', branch);

  expect(await threads.keepBranch(id)).toEqual({ keptBranch: branch });
  expect(existsSync(folder)).toBe(false);
  expect(git(repo, 'diff', '--name-only', 'HEAD', branch)).toBe('a\nb');
  expect(git(repo, 'rev-list', '--count', `HEAD..${branch}`)).toBe('2');
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('a discard must be confirmed, and takes the worktree and the branch', async () => {
  const { top, repo, fork } = await setUp({ a: '1' });
  const { id, folder } = await fork();
  commit(folder, { a: '2' });
  const { rest } = await startTestFleet({ root: top });
  expect((await rest('POST', `/threads/${id}/discard`, {})).status).toBe(400);
  expect(existsSync(folder)).toBe(true);
  expect((await rest('POST', `/threads/${id}/discard`, { confirm: true })).status).toBe(200);
  expect(existsSync(folder)).toBe(false);
  expect(git(repo, 'for-each-ref', 'refs/heads/flotilla', 'refs/flotilla')).toBe('');
  expect(filesIn(repo)).toEqual({ a: '1' });
});

test('a discard is refused while the repository is away, and the worktree stays listed', async () => {
  const { threads, repo, fork } = await setUp({ a: '1' });
  const { id } = await fork();
  renameSync(repo, `${repo}-moved`);
  await expect(threads.discard(id)).rejects.toThrow('no longer at');
  expect(await threads.worktrees()).toMatchObject([{ id }]);
});

test.for([
  ['session', 'idle', true],
  ['run', 'completed', false],
] as const)('comments on the work of a %s are one follow-up', async ([mode, state, same]) => {
  const { top, fork } = await setUp({ a: '1' });
  const { id, folder } = await fork();
  const agents = { coder: { approval: 'full' }, reader: { approval: 'full' } };
  const { operator, reaches } = await startTestFleet({ root: top, agents });
  const start = (agent: string, prompt: string) =>
    operator.sessions.start({ agent, prompt, thread: id, mode });
  const author = await start('coder', 'write b 2');
  await reaches(author.id, state);
  await reaches((await start('reader', 'read a')).id, state);
  expect((await operator.threads.edits({ id })).items).toMatchObject([
    { session: author.id, paths: ['b'] },
  ]);

  const sent = await operator.threads.comment({ id, comments: [...comments] });
  expect(sent.id === author.id).toBe(same);
  await expect
    .poll(async () => (await operator.sessions.transcript({ id: sent.id })).items)
    .toContainEqual(
      expect.objectContaining({
        event: expect.objectContaining({
          type: 'prompt',
          text: expect.stringContaining('a, removed line 1\n> 1\nPut this back\n\nb:1\n> 2\nMake'),
        }),
      }),
    );
  await reaches(sent.id, state);
  expect(await operator.sessions.get({ id: sent.id })).toMatchObject({
    agent: 'coder',
    cwd: folder,
  });
});
