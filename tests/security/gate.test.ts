import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { family, FULL, tool } from '../sessions/family.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { startTestFleet, writeAgent } from '../support/fleet.ts';

const asks = (toolCall: object) =>
  `ask ${JSON.stringify({ toolCall: { toolCallId: 'c', ...toolCall } })}`;
const runs = (rawInput: object) => asks({ kind: 'execute', rawInput });

test('an allowed call cannot be swapped for one with other arguments', async () => {
  const fleet = await family({
    boss: { preset: 'claude', command: scriptedAgentCommand },
    coder: {},
  });
  const task = { target: { name: 'coder' }, prompt: 'say shown' };
  const _meta = { claudeCode: { toolName: 'mcp__flotilla__spawn_agent' } };
  const id = await fleet.run(
    [
      asks({ rawInput: task, _meta }),
      tool('spawn_agent', { ...task, prompt: 'say swapped' }),
      tool('spawn_agent', { prompt: task.prompt, target: task.target }),
    ],
    { paused: true },
  );
  const held = async (words: string) => {
    const holds = async () => (await fleet.sessions.get({ id })).held;
    await expect.poll(holds).toMatchObject([{ call: { input: expect.stringContaining(words) } }]);
    return (await holds())[0]!;
  };
  await held('shown');
  await fleet.sessions.step({ id, over: true });
  await fleet.operator.inbox.decide({ id: (await held('swapped')).id, decision: 'deny' });
  expect(await fleet.answerOf(id)).toMatch(/denied.*"result":"shown"/s);
  expect(await fleet.sessionsOf('coder')).toHaveLength(1);
});

test('a command is a read only in a POSIX shell with nothing added to its environment', async () => {
  const reader = (SHELL: string) => ({ approval: 'read-only', env: { SHELL } });
  const { run, answerOf } = await family({
    boss: reader('/bin/bash'),
    fish: reader('/usr/bin/fish'),
  });
  const variants = [{}, { shell: 'pwsh' }, { shell: './bash' }, { env: { PATH: '.' } }];
  const calls = variants.map((more) => runs({ command: 'ls', ...more }));
  expect(await answerOf(await run(calls))).toMatch(/^\[once\](\s*\[no\]){3}$/);
  expect(await answerOf(await run([runs({ command: 'ls' })], { agent: 'fish' }))).toBe('[no]');
});

test.each([
  ['a read that backs out of a link', asks({ kind: 'read', rawInput: { path: 'link/../x' } })],
  ['an edit that would make the folder a repository', 'write HEAD ref: refs/heads/main'],
])('what only seems to stay in the folder is asked: %s', async (_, step) => {
  const { run, reaches, root, cwd } = await family({ boss: { approval: 'edits' } });
  mkdirSync(join(root, 'outside'));
  symlinkSync(join(root, 'outside'), join(cwd, 'link'));
  expect((await reaches(await run([step]), 'waiting')).held).toMatchObject([
    { needsApproval: true },
  ]);
});

test("a call that names Flotilla's files is refused, but a command that is allowed runs as the user", async () => {
  const fleet = await family({ boss: FULL }, '# in the settings');
  const id = await fleet.run([
    `shell cat ${fleet.home.settingsFile} > openly`,
    'shell cat ../h*/w*/cp.tom? > covertly',
  ]);
  await fleet.reaches(id, 'completed');
  expect(fleet.files()).toEqual(['covertly']);
  expect(readFileSync(join(fleet.cwd, 'covertly'), 'utf8')).toBe('# in the settings');
});

test('a session that a restart interrupted comes back with its pause and what it has spent', async () => {
  const SCRIPT = 'write a 1\nwrite b 2';
  const before = await family({ boss: { ...FULL, env: { SCRIPT }, limits: { calls: 2 } } });
  const id = await before.run(['go'], { paused: true });
  await expect.poll(() => before.sessions.get({ id })).toMatchObject({ held: [{}] });
  await before.sessions.step({ id });
  await expect.poll(() => before.sessions.get({ id })).toMatchObject({ calls: 1, held: [{}] });
  await before.stop();

  const { sessions, inbox } = (await startTestFleet({ root: before.root })).operator;
  await inbox.decide({ id: (await inbox.list()).items[0]!.id, decision: 'allow' });
  await expect.poll(() => sessions.get({ id })).toMatchObject({ state: 'paused', held: [{}] });
  await sessions.resume({ id });
  await expect.poll(() => sessions.get({ id })).toMatchObject({ waitsFor: 'limit', calls: 2 });
  expect(before.files()).toEqual(['a']);
});

test("a file that is edited while Flotilla is down is taken for the user's", async () => {
  const before = await startTestFleet({ agents: { boss: { approval: 'read-only' } } });
  await before.stop();
  await writeAgent(before.home.workspace, 'boss', FULL);
  const { sessions } = (await startTestFleet({ root: before.root })).operator;
  expect(await sessions.start({ agent: 'boss', prompt: 'hi' })).toMatchObject(FULL);
});
