import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTestFleet } from '../support/fleet.ts';
import { filesIn, setUp } from './repository.ts';

test('a merge is refused while a session is writing in the destination', async () => {
  const { top, repo, fork } = await setUp({ a: '1' });
  const { id, folder } = await fork();
  writeFileSync(join(folder, 'b'), '2');
  const agents = { coder: { approval: 'full' } };
  const { operator, rest } = await startTestFleet({ root: top, agents });
  const start = (prompt: string) => operator.sessions.start({ agent: 'coder', prompt, cwd: repo });
  await start('think-until never');
  const writer = await start('write c 3\nthink-until never');
  await expect.poll(() => filesIn(repo)).toHaveProperty('c');
  expect(await rest('POST', `/threads/${id}/merge`)).toMatchObject({
    status: 409,
    body: { message: expect.stringContaining(`${writer.id} (coder) is writing in ${repo}`) },
  });

  await operator.sessions.cancel({ id: writer.id });
  await operator.threads.merge({ id });
  expect(filesIn(repo)).toEqual({ a: '1', b: '2', c: '3' });
});

test('a merge waits for the turn to end, and a removal for the session', async () => {
  const { top, repo, fork } = await setUp({ a: '1' });
  const { id, folder } = await fork();
  const agents = { coder: { approval: 'full' } };
  const { operator, rest, reaches } = await startTestFleet({ root: top, agents });
  const request = { agent: 'coder', prompt: 'write b 2', cwd: folder, paused: true };
  const session = await operator.sessions.start({ ...request, mode: 'session' });
  await reaches(session.id, 'paused');
  const refused = { status: 409, body: { message: expect.stringContaining(session.id) } };
  expect(await rest('POST', `/threads/${id}/merge`)).toMatchObject(refused);

  await operator.sessions.resume({ id: session.id });
  await reaches(session.id, 'idle');
  expect((await rest('GET', '/threads')).body).toMatchObject({ items: [{ id }] });
  expect((await rest('GET', `/threads/${id}/changes`)).body).toMatchObject({ fileCount: 1 });
  expect((await rest('POST', `/threads/${id}/merge`)).body).toMatchObject({ into: repo });
  expect(filesIn(repo)).toEqual({ a: '1', b: '2' });
  expect(await rest('DELETE', `/threads/${id}`)).toMatchObject(refused);

  await operator.sessions.cancel({ id: session.id });
  expect((await rest('DELETE', `/threads/${id}`)).status).toBe(200);
  expect(existsSync(folder)).toBe(false);
  expect((await rest('GET', `/threads/${id}`)).status).toBe(404);
});
