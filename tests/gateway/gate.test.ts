import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startModelServer } from '../model/model-server.ts';
import { FULL, tool } from '../sessions/family.ts';
import { eventually, programOf, startGateway } from './harness.ts';

test('a write through server-filesystem waits at the gate, in either form, and a grant covers both', async () => {
  const fleet = await startGateway({ boss: { approval: 'ask', mcpServers: ['files'] } });
  const { inbox } = fleet.operator;
  await fleet.add('files', { command: [...programOf('server-filesystem'), fleet.cwd] });
  const write = (name: string) => ({ path: join(fleet.cwd, name), content: name });
  const id = await fleet.run([
    tool('files__write_file', write('denied')),
    tool('call_tool', { name: 'files__write_file', arguments: write('wrapped') }),
    tool('files__write_file', write('granted')),
  ]);
  const held = async () => (await fleet.sessions.get({ id })).held;
  const holdOn = async (name: string) => {
    const call = { kind: 'other', title: 'files__write_file', input: JSON.stringify(write(name)) };
    await eventually(held).toMatchObject([{ call, covers: 'Use files__write_file' }]);
    expect(existsSync(write(name).path)).toBe(false);
    return (await held())[0]!.id;
  };
  await inbox.decide({ id: await holdOn('denied'), decision: 'deny' });
  await inbox.decide({ id: await holdOn('wrapped'), decision: 'allow', remember: 'tree' });
  await fleet.reaches(id, 'completed');
  expect(fleet.files()).toEqual(['granted', 'wrapped']);
  expect(readFileSync(write('wrapped').path, 'utf8')).toBe('wrapped');
  expect(await fleet.status('files')).toMatchObject({
    reachability: 'reachable',
    latencyMs: expect.any(Number) as number,
    runs: [{ title: 'files__write_file', status: 'completed', session: id }, {}],
  });
});

test('a breakpoint stops the real tool, and a tool that is excluded meanwhile never runs', async () => {
  const fleet = await startGateway({ boss: { ...FULL, mcpServers: ['odd'] } });
  await fleet.add('odd', fleet.odd());
  await fleet.operator.breakpoints.create({ command: 'odd__cr*' });
  const id = await fleet.run([tool('odd__pid'), tool('call_tool', { name: 'odd__crash' })]);
  await eventually(() => fleet.sessions.get({ id })).toMatchObject({
    held: [{ call: { tool: 'odd__crash' } }],
  });
  await fleet.edit('odd', fleet.odd({ excludeTools: ['crash'] }));
  await fleet.sessions.resume({ id });
  expect(await fleet.answerOf(id)).toMatch(/There is no tool \W+odd__crash/);
});

test('only those to whom a server is given can list or call it', async () => {
  const fleet = await startGateway({ boss: FULL });
  await fleet.add('odd', fleet.odd());
  const keyOf = async (name: string, namespace: string) =>
    (await fleet.operator.keys.create({ name, namespace, type: 'primary' })).key;
  for (const client of [
    await fleet.insider(),
    await fleet.outsider({}, await keyOf('other', 'local')),
    await fleet.outsider({}, await keyOf('editor', 'elsewhere')),
  ]) {
    expect((await client.names()).join()).not.toContain('odd__');
    await expect(client.text('odd__pid')).rejects.toThrow('There is no tool');
    expect(await client.text('call_tool', { name: 'odd__pid' })).toContain('There is no tool');
  }
  expect(fleet.diary()).toEqual([]);
});

test('a community entry is not started before approval, and names that lead nowhere are notices', async () => {
  const fleet = await startGateway({ boss: { ...FULL, mcpServers: ['odd', 'gone'] } });
  const entry = fleet.odd({ trust: 'community' });
  await fleet.add('odd', entry);
  expect((await fleet.test(entry)).status).toBe(403);
  const client = await fleet.insider();
  expect(await client.names()).not.toContain('odd__pid');
  await expect(client.text('odd__pid')).rejects.toThrow('you have not approved');
  await eventually(() => fleet.transcript(client.id)).toMatch(
    /not approved.*no MCP server..."?gone/,
  );
  expect((await fleet.operator.status.get()).warnings.join()).toMatch(/Agent boss: .*"gone"/);
  expect(fleet.diary()).toEqual([]);

  await fleet.rest('POST', '/mcp-servers/odd/approve', {});
  await eventually(client.names).toContain('odd__pid');
});

test('an agent with many tools searches, and the lists bind searching and calling', async () => {
  const fleet = await startGateway({ boss: { ...FULL, mcpServers: ['odd'], maxListedTools: 1 } });
  const lists = { allowedTools: ['PID', 'dotted.name', 'crash'], excludeTools: ['odd__crash'] };
  await fleet.add('odd', fleet.odd(lists));
  const client = await fleet.insider();
  expect(await client.text('call_tool', { name: 'odd__pid' })).toMatch(/^\d+$/);
  expect((await client.names()).filter((name) => /odd|_tool/.test(name))).toEqual([
    'search_tools',
    'call_tool',
  ]);
  const { tools } = JSON.parse(await client.text('search_tools', { query: 'odd dotted' })) as {
    tools: { name: string }[];
  };
  expect(tools).toMatchObject([
    { name: expect.stringMatching(/^odd__dotted_name_\w{6}$/) as string },
    { name: 'odd__pid' },
  ]);
  expect(await client.text(tools[0]!.name)).toBe('dots');
  for (const name of ['odd__crash', 'odd__grow']) {
    await expect(client.text(name)).rejects.toThrow('There is no tool');
    expect(await client.text('call_tool', { name })).toContain('There is no tool');
  }
  expect(await client.text('call_tool', { name: 'list_agents' })).toContain('must be SERVER__TOOL');
});

test('the model agent gets a tool that appears in its turn, and each call counts once', async () => {
  const { baseUrl, requests } = await startModelServer([
    { calls: [['odd__grow', {}]] },
    { calls: [['odd__pid', {}]] },
    { text: 'Done' },
  ]);
  const model = { provider: 'openai-compatible', id: 'm1', baseUrl };
  const fleet = await startGateway({ boss: { model, approval: 'ask', mcpServers: ['odd'] } });
  await fleet.add('odd', fleet.odd());
  const watcher = await fleet.outsider();
  await watcher.text('odd__pid');
  const id = await fleet.run(['Go']);
  const allow = async () =>
    fleet.operator.inbox.decide({ id: (await fleet.nextQuestion()).id, decision: 'allow' });
  await allow();
  await eventually(watcher.names).toContain('odd__grown');
  await allow();
  expect(await fleet.reaches(id, 'completed')).toMatchObject({ calls: 5 });
  expect(requests[0]?.body).not.toContain('odd__grown');
  expect(requests[2]?.body).toContain('odd__grown');
});

test('a misspelt exclusion is pointed out by Test and on the row', async () => {
  const fleet = await startGateway();
  const entry = fleet.odd({ excludeTools: ['odd__pid', 'crahs'] });
  const doubt = 'excludeTools: the server has no tool "crahs". Did you mean "crash"?';
  expect((await fleet.test({ ...entry, name: 'odd' })).body.facts).toContainEqual({
    label: 'Warning',
    value: doubt,
  });
  await fleet.add('odd', entry);
  await (await fleet.outsider()).text('odd__grow');
  expect(await fleet.status('odd')).toMatchObject({ reachability: 'reachable', lastError: doubt });
});
