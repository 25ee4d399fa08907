import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';

test.each([
  ['crash', /code 3.*scripted crash/s],
  ['hang', /silenceTimeoutSecs/],
  ['flood', /flood|over|more than/i],
  ['garbage', /not JSON/],
])('an agent told to %s fails clearly, and the fleet goes on', async (prompt, cause) => {
  const faulty = { silenceTimeoutSecs: 2, recovery: { tries: 0 } };
  const { operator, reaches } = await startTestFleet({ agents: { faulty, sound: {} } });
  const { id } = await operator.sessions.start({ agent: 'faulty', prompt });
  const other = await operator.sessions.start({ agent: 'sound', prompt: 'say fine' });

  const { error, delegation = '' } = await reaches(id, 'failed');
  expect(error).toMatch(cause);
  expect(await operator.delegations.get({ id: delegation })).toMatchObject({
    status: 'failed',
    error,
  });
  await reaches(other.id, 'completed');
});

test('a missing program and a missing folder are named', async () => {
  const { operator, reaches } = await startTestFleet({
    agents: { lost: { command: ['no-such-agent'] } },
  });
  const { id } = await operator.sessions.start({ agent: 'lost', prompt: 'hi' });
  expect((await reaches(id, 'failed')).error).toContain('no-such-agent');
  const elsewhere = { agent: 'lost', prompt: 'hi', cwd: '/no/such/folder' };
  await expect(operator.sessions.start(elsewhere)).rejects.toThrow(
    '/no/such/folder is not a folder',
  );
});

test('a session that a quit cut off reads interrupted, with its transcript', async () => {
  const before = await startTestFleet({ agents: { coder: {} } });
  const { id } = await before.operator.sessions.start({
    agent: 'coder',
    prompt: 'say hello\nwrite a 1',
  });
  await before.reaches(id, 'waiting');
  await before.stop();

  const { operator } = await startTestFleet({ root: before.root });
  expect(await operator.sessions.get({ id })).toMatchObject({ state: 'interrupted', live: false });
  const { items } = await operator.sessions.transcript({ id });
  expect(items.map(({ event }) => event)).toContainEqual({
    type: 'text',
    role: 'message',
    text: 'hello',
  });
});

test('a secret that the agent repeats in pieces reaches no file and no answer', async () => {
  const secret = 'sk-very-secret-value';
  const fleet = await startTestFleet({ agents: { leaky: { env: { TOKEN: '${secret:token}' } } } });
  const { operator, reaches, home } = fleet;
  await operator.secrets.set({ name: 'token', value: secret });
  const pieces = Array.from(secret, (letter) => `say ${letter}`).join('\n');
  const { id } = await operator.sessions.start({ agent: 'leaky', prompt: `env TOKEN\n${pieces}` });

  const { delegation = '' } = await reaches(id, 'completed');
  expect(await operator.delegations.get({ id: delegation })).toMatchObject({
    result: '[secret][secret]',
  });
  const { items } = await operator.sessions.transcript({ id });
  expect(items.map(({ event }) => (event.type === 'text' ? event.text : '')).join('')).toBe(
    '[secret][secret]',
  );
  await fleet.stop();
  const files = readdirSync(home.root, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(
    files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(secret)),
  ).toEqual([]);
});

test('a key from the environment is masked in what a dial-in initiator gets', async () => {
  vi.stubEnv('MY_API_KEY', 'key-from-the-environment');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { operator, url } = await startTestFleet({
    agents: { leaky: { env: { TOKEN: '${MY_API_KEY}' } } },
  });
  const identity = { namespace: 'local', name: 'boss', type: 'primary' } as const;
  using boss = await DialIn.register(url, {
    ...identity,
    ...(await operator.keys.create(identity)),
  });
  await boss.delegate('leaky', { prompt: 'env TOKEN' });
  expect(await boss.next('cp/delegate_result')).toMatchObject({ result: '[secret]' });
});
