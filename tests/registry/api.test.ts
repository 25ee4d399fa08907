import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scriptedAgentCommand as command } from '../support/agents/index.ts';
import { ADMIN_KEY, startTestFleet, writeAgent } from '../support/fleet.ts';

async function start(agents: Record<string, object> = {}) {
  const fleet = await startTestFleet({ agents });
  const path = (file: string) => join(fleet.home.workspace, 'agents', file);
  const roster = async () => (await fleet.operator.lobby()).roster.map(({ name }) => name).sort();
  return { ...fleet, path, roster };
}

describe('over REST', () => {
  test('an entry is added, replaced and deleted, and history says by whom', async () => {
    const { rest, roster, path, operator } = await start();
    const { body: made } = await rest('POST', '/agents', { name: 'a', command });
    expect(made).toMatchObject({ state: 'live', status: { reachability: 'unknown', runs: [] } });
    expect(await roster()).toEqual(['a']);

    const changed = { ...made, env: { TOKEN: 'hunter2' } };
    expect((await rest('PUT', '/agents/a', changed)).status).toBe(200);
    expect((await rest('PUT', '/agents/a', changed)).status).toBe(409);
    fs.writeFileSync(path('a.yaml'), 'command: [x]\nenabled: false');
    await expect.poll(roster).toEqual([]);
    expect((await rest('DELETE', '/agents/a')).status).toBe(200);

    const { items } = await operator.registries.changes({ registry: 'agents', name: 'a' });
    expect(items.map(({ action, by }) => `${action} by ${by}`)).toEqual([
      'removed by operator',
      'changed by file',
      'changed by operator',
      'added by operator',
    ]);
    expect(items[2]?.fields).toContain('env');
    expect(JSON.stringify((await rest('GET', '/registries/changes?limit=9')).body)).not.toContain(
      'hunter2',
    );
  });

  test('bad input is refused with its field, and touches no other entry', async () => {
    const { rest } = await start({ a: {}, b: {} });
    for (const [method, path, body, cause] of [
      ['POST', '/agents', { name: 'c', command, maxSessions: 0 }, 'maxSessions:'],
      ['POST', '/agents', { name: '../c', command }, 'name:'],
      ['POST', '/agents/test', { name: 'c', comand: command }, 'did you mean "command"'],
      ['PUT', '/agents/a', { name: 'b', command: ['x'] }, 'name: must be "a"'],
      ['PUT', '/agents/c/source', { text: 'command: [x]\napproval: all' }, 'line 2: approval:'],
      ['PUT', '/agents/c/source', { text: `command: [${ADMIN_KEY}]` }, 'holds a secret'],
    ] as const) {
      const message = expect.stringContaining(cause) as string;
      expect(await rest(method, path, body)).toMatchObject({ status: 400, body: { message } });
    }
    expect((await rest('GET', '/agents')).body.items).toMatchObject([{ command }, { command }]);
  });

  test("a secret's value that was put in a file by hand is neither shown nor lost", async () => {
    const { rest, path, operator } = await start();
    const text = `command: [x, ${ADMIN_KEY}]\nenv:\n  A: ${ADMIN_KEY} # mine\n`;
    fs.writeFileSync(path('a.yaml'), text);
    const source = await operator.agents.readSource({ name: 'a' });
    const { written } = await operator.agents.get({ name: 'a' });
    expect(JSON.stringify([source, written])).not.toContain(ADMIN_KEY);

    for (const [route, body, field] of [
      ['/agents/a/source', source, 'text'],
      ['/agents/a', { ...written, command: ['y', '[secret]'] }, 'command'],
      ['/agents/a', { ...written, env: { B: '[secret]' } }, 'env.B'],
    ] as const) {
      const message = expect.stringContaining(`${field}: [secret] hides a secret`) as string;
      expect(await rest('PUT', route, body)).toMatchObject({ status: 400, body: { message } });
    }
    const disabled = { ...written, env: { A: '[secret]', B: 'b' }, enabled: false };
    expect((await rest('PUT', '/agents/a', disabled)).body.state).toBe('disabled');
    expect(fs.readFileSync(path('a.yaml'), 'utf8')).toBe(`${text}  B: b\nenabled: false\n`);

    const { revision } = await operator.agents.readSource({ name: 'a' });
    const mended = { revision, text: source.text.replaceAll('[secret]', '"${secret:a}"') };
    expect((await rest('PUT', '/agents/a/source', mended)).body.state).toBe('live');
  });

  test('a broken file and a clash of names are mended as text', async () => {
    const { rest, path, roster } = await start({ a: {} });
    fs.writeFileSync(path('b.yaml'), '# mine\ncommand: [');
    const { body: source } = await rest('GET', '/agents/b/source');
    expect(source.text).toBe('# mine\ncommand: [');
    const mended = { ...source, text: '# mine\ncommand: [x]\n' };
    expect((await rest('PUT', '/agents/b/source', mended)).body.state).toBe('live');
    expect((await rest('PUT', '/agents/b/source', mended)).status).toBe(409);
    expect(fs.readFileSync(path('b.yaml'), 'utf8')).toBe(mended.text);

    fs.copyFileSync(path('a.yaml'), path('copy.yaml'));
    const { body: copy } = await rest('GET', '/agents/copy.yaml/source');
    const renamed = await rest('PUT', '/agents/copy.yaml/source', {
      ...copy,
      text: 'name: c\ncommand: [x]',
    });
    expect(renamed.body).toMatchObject({ name: 'c', state: 'live' });
    expect(await roster()).toEqual(['a', 'b', 'c']);
  });

  test('a test starts the agent, and a run shows on its row', async () => {
    const { rest, operator, reaches } = await start({
      a: {},
      lost: { command: ['no-such-agent'] },
    });
    expect((await rest('POST', '/agents/test', { name: 'new', command })).body).toMatchObject({
      ok: true,
      groups: [
        { items: [{ id: 'restores sessions' }, { id: 'MCP over HTTP' }] },
        { fields: ['options.model'], items: [{ id: 'small' }, { id: 'large' }] },
        { fields: ['options.mode'] },
      ],
    });
    const { body: lost } = await rest('GET', '/agents/lost');
    const error = expect.stringContaining('no-such-agent') as string;
    expect((await rest('POST', '/agents/test', lost)).body).toEqual({ ok: false, error });

    const { id } = await operator.sessions.start({ agent: 'a', prompt: 'say hello' });
    await reaches(id, 'completed');
    const { registries } = await operator.controlPlaneState();
    expect(registries.agents?.map(({ status }) => status)).toMatchObject([
      { reachability: 'reachable', runs: [{ session: id, status: 'completed' }] },
      { reachability: 'unreachable', lastError: error, runs: [] },
    ]);
  });

  test("a model agent's test lists the models, given the right key", async () => {
    const server = createServer(({ url, headers }, response) => {
      const isRight = url === '/v1/models' && headers.authorization === 'Bearer right';
      response.writeHead(isRight ? 200 : 401).end(isRight ? '{"data":[{"id":"tiny"}]}' : '');
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    const { operator } = await start();
    const tried = (apiKey: string) =>
      operator.agents.test({
        name: 'm',
        model: { provider: 'openai-compatible', id: 'x', baseUrl, apiKey },
      });
    expect(await tried('right')).toMatchObject({ groups: [{ items: [{ id: 'tiny' }] }] });
    expect(await tried('wrong')).toMatchObject({ error: expect.stringContaining('401') as string });
  });

  test('every kind has a described schema, where a new file points its editor', async () => {
    const { operator, path } = await start();
    for (const { unit, schema } of (await operator.registries.kinds()).items) {
      const fields = Object.entries(schema.properties as Record<string, object>);
      expect([unit, fields.filter(([, field]) => !('description' in field))]).toEqual([unit, []]);
    }
    await operator.agents.create({ name: 'a', command });
    const [, link = ''] = /\$schema=(.*)/.exec(fs.readFileSync(path('a.yaml'), 'utf8')) ?? [];
    expect(JSON.parse(fs.readFileSync(path(link), 'utf8'))).toMatchObject({
      required: [],
      additionalProperties: false,
      properties: { approval: { enum: ['read-only', 'ask', 'edits', 'full'], default: 'ask' } },
    });
  });
});

describe('by hand', () => {
  test('a rename, and a save by way of another file, are live', async () => {
    const { path, roster, operator } = await start();
    fs.writeFileSync(path('a.yaml'), 'command: [x]');
    await expect.poll(roster).toEqual(['a']);
    fs.renameSync(path('a.yaml'), path('b.yml'));
    await expect.poll(roster).toEqual(['b']);
    fs.writeFileSync(path('.b.tmp'), 'command: [x]\nlabels: { tier: 3 }');
    fs.renameSync(path('.b.tmp'), path('b.yml'));
    await expect
      .poll(async () => (await operator.lobby()).roster[0]?.labels)
      .toEqual({ tier: '3' });
  });

  test('a git checkout that adds, changes and deletes many is followed', async () => {
    const { home, path, operator } = await start();
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
        cwd: home.workspace,
      });
    const described = async () =>
      (await operator.lobby()).roster.map((row) => `${row.name} ${row.description}`).sort();
    const commit = (tag: string, first: number) => {
      const names = Array.from({ length: 100 }, (_, n) => `n${first + n}`);
      fs.rmSync(path(''), { recursive: true });
      fs.mkdirSync(path(''));
      for (const name of names)
        fs.writeFileSync(path(`${name}.yaml`), `command: [x]\ndescription: ${tag}`);
      git('add', '.');
      git('commit', '-qm', tag);
      return names.map((name) => `${name} ${tag}`).sort();
    };
    git('init', '-q');
    const [old, current] = [commit('old', 0), commit('new', 50)];
    await expect.poll(described).toEqual(current);
    git('checkout', '-q', 'HEAD~');
    await expect.poll(described).toEqual(old);
    expect(String(git('ls-files'))).not.toContain('.schemas');
  });

  test('work in flight ends on the old definition, even a deleted one', async () => {
    const { operator, reaches, cwd, home, path, roster } = await start({
      a: { env: { V: 'old' } },
      b: {},
    });
    const prompt = `think-until ${join(cwd, 'go')}\nenv V`;
    const run = (agent: string) => operator.sessions.start({ agent, prompt });
    const resultOf = async ({ id }: { id: string }) =>
      (await operator.delegations.get({ id: (await reaches(id, 'completed')).delegation ?? '' }))
        .result;
    const [early, orphan] = [await run('a'), await run('b')];
    await Promise.all([early, orphan].map(({ id }) => reaches(id, 'running')));

    await operator.agents.update({ params: { name: 'a' }, body: { command, env: { V: 'new' } } });
    fs.rmSync(path('b.yaml'));
    await expect.poll(roster).toEqual(['a']);
    const late = await run('a');
    fs.writeFileSync(join(cwd, 'go'), '');
    expect(await resultOf(early)).toContain('old');
    expect(await resultOf(late)).toContain('new');
    await reaches(orphan.id, 'completed');
    await writeAgent(home.workspace, 'b', {});
    await expect.poll(roster).toEqual(['a', 'b']);
  });
});
