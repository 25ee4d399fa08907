import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROVIDER_NAMES } from '../../src-main/runtimes/model/providers.ts';
import { startModelServer } from '../model/model-server.ts';
import { family, FULL } from '../sessions/family.ts';
import { ADMIN_KEY } from '../support/fleet.ts';
import { AGENTS, settingsWith } from '../wire/plane.ts';

const [GIVEN, OTHER] = ['given-secret-0123456789', 'other-secret-0123456789'];

test('keys and secrets that pass through work reach no file, answer or export', async () => {
  const fleet = await family({ boss: { ...FULL, env: { TOKEN: '${secret:given}' } } });
  await fleet.rest('PUT', '/secrets/given', { value: GIVEN });
  const { key } = await fleet.operator.keys.create({ name: 'editor', type: 'primary' });
  const leaks = new RegExp([GIVEN, key, ADMIN_KEY].join('|'));
  const id = await fleet.run([`say ${key}`, 'shell echo $TOKEN', `fail 1 ${ADMIN_KEY} ${GIVEN}`]);
  const { delegation = '' } = await fleet.reaches(id, 'failed');

  for (const path of [
    `/sessions/${id}/transcript`,
    `/delegations/${delegation}`,
    `/history/runs/${delegation}/export?format=markdown`,
    `/history/runs/${delegation}/export?format=json`,
    '/history/export',
    '/control-plane/state',
    '/lobby',
  ]) {
    const headers = { authorization: `Bearer ${ADMIN_KEY}` };
    const text = await (await fetch(`${fleet.url}/api${path}`, { headers })).text();
    expect(text, path).toContain('[secret]');
    expect(text, path).not.toMatch(leaks);
  }
  await fleet.stop();
  const files = readdirSync(fleet.home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(files).toEqual(expect.arrayContaining([fleet.home.database, fleet.home.logFile]));
  expect(files.filter((file) => leaks.test(readFileSync(file, 'latin1')))).toEqual([]);
});

test("an agent's environment holds its own secrets and no others, and masking misses one that it encodes", async () => {
  const boss = { ...FULL, env: { TOKEN: '${secret:given}' } };
  const fleet = await family({ boss }, settingsWith(''));
  await fleet.rest('PUT', '/secrets/given', { value: GIVEN });
  await fleet.rest('PUT', '/secrets/other', { value: OTHER });
  const id = await fleet.run(['shell env > env; printf %s "$TOKEN" | base64']);
  await fleet.reaches(id, 'completed');
  const environment = readFileSync(join(fleet.cwd, 'env'), 'utf8');
  expect(environment).toContain(GIVEN);
  expect(environment).not.toMatch(new RegExp([OTHER, ADMIN_KEY, AGENTS.boss.key].join('|')));
  expect(JSON.stringify(await fleet.sessions.transcript({ id }))).toContain(btoa(GIVEN));
});

test.each(PROVIDER_NAMES)("a model's key follows no redirect: %s", async (provider) => {
  const elsewhere = await startModelServer([{ text: 'Hello' }]);
  const { baseUrl } = await startModelServer([
    (response) => response.writeHead(307, { location: `${elsewhere.baseUrl}/messages` }).end(),
  ]);
  const fleet = await family({ boss: { model: { provider, id: 'm', baseUrl, apiKey: GIVEN } } });
  const { error } = await fleet.reaches(await fleet.run(['Hello']), 'failed');
  expect(error).toContain('A redirect is not followed');
  expect(elsewhere.requests).toEqual([]);
});
