import { existsSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { GATED, startChannels, webhook } from './channel-fleet.ts';

const spawn = (name: string, prompt: string) =>
  `tool spawn_agent ${JSON.stringify({ target: { name }, prompt, thread: 'new' })}`;

async function privateFolder() {
  const folder = await temporaryFolder();
  await writeFile(join(folder, 'diary'), 'dear diary');
  return folder;
}

test('work and its children read inside the folder, and all else is refused unasked', async () => {
  const outside = await privateFolder();
  const fleet = await startChannels(webhook(), { agents: { other: { ...GATED, cwd: outside } } });
  await writeFile(join(fleet.cwd, 'notes'), 'public notes');
  await symlink(outside, join(fleet.cwd, 'link'));
  const tries = `read notes\nread diary\nread ${outside}/diary\nshell cat link/diary\nshell git show\nwrite made x\nshell touch made`;
  expect(await fleet.ask(`${tries}\n${spawn('other', tries)}`)).toMatchObject({
    status: 'completed',
  });

  const transcripts = await fleet.transcripts();
  expect(transcripts.match(/public notes/g)).toHaveLength(2);
  expect(transcripts.match(/Refused [^"]*This work is confined/g)).toHaveLength(6);
  expect(transcripts).not.toContain('dear diary');
  expect([fleet.cwd, outside].some((folder) => existsSync(join(folder, 'made')))).toBe(false);
});

test('an agent with a weaker gate gets nothing, whether it is known or seen at its start', async () => {
  const agents = { loose: {}, unproven: { ...GATED, preset: 'gemini' } };
  const channels = { ...webhook(), direct: webhook({ target: { name: 'loose' } }).hook };
  const fleet = await startChannels(channels, { agents });
  expect((await fleet.post('say hi', fleet.bearer, 'direct')).body.error).toContain(
    'stops every call',
  );
  const { result } = await fleet.ask(`${spawn('loose', 'say hi')}\n${spawn('unproven', 'say hi')}`);
  expect(result).toMatch(/has a gate that stops every call.*started with a gate that does not/s);
});

test('with ask, "always" covers the one call only', async () => {
  const fleet = await startChannels(webhook({ rights: 'ask' }));
  const answer = fleet.ask('write a x\nwrite b x\nwrite ../c x');
  for (const [name, decision] of [
    ['a', 'allow'],
    ['b', 'deny'],
  ] as const) {
    const inbox = async () => (await fleet.operator.inbox.list()).items;
    await expect.poll(inbox).toMatchObject([{ title: `Write ${name}` }]);
    await fleet.operator.inbox.decide({ id: (await inbox())[0]!.id, decision, remember: 'always' });
  }
  await answer;
  expect(['a', 'b', '../c'].filter((name) => existsSync(join(fleet.cwd, name)))).toEqual(['a']);

  // A review's comments bring the sender's words along, so their follow-up is confined too.
  const { thread = '', confinement } = (await fleet.operator.sessions.list()).items[0]!;
  const comment = { path: 'a', side: 'after', line: 1, quote: 'x', text: 'Why?' } as const;
  const followUp = await fleet.operator.threads.comment({ id: thread, comments: [comment] });
  expect([followUp.confinement, confinement]).toEqual(
    Array(2).fill({ folder: fleet.cwd, approval: 'ask' }),
  );
});

test("a workflow's steps stay confined, also when the run is retried", async () => {
  const [inside, outside] = [await temporaryFolder(), await privateFolder()];
  const target = { name: 'other' };
  const steps = [
    { id: 'own', target, prompt: '{{inputs.task}}' },
    { id: 'strays', target, prompt: 'read diary', cwd: outside },
  ];
  const fleet = await startChannels(
    webhook({ workflow: 'flow', inputs: { task: '{{message}}' }, cwd: inside }),
    {
      workflows: { flow: { inputs: [{ name: 'task' }], steps } },
      agents: { other: { ...GATED, cwd: outside } },
    },
  );
  const { error } = await fleet.ask('read diary\nshell pwd');
  expect(error).toBe(`Step strays: ${outside} is outside ${inside}, where this work stays.`);

  const runs = async () =>
    (await fleet.rest('GET', '/runs?unit=workflows')).body.items as { id: string }[];
  await fleet.rest('POST', `/runs/${(await runs())[0]!.id}/retry`);
  await expect.poll(runs).toMatchObject([{ status: 'failed' }, { status: 'failed' }]);
  expect(await fleet.transcripts()).not.toContain('dear diary');
});

test('a session that is resumed after a restart is still confined', async () => {
  const outside = await privateFolder();
  const agents = { helper: { ...GATED, env: { SCRIPT: `think-until go\nread ${outside}/diary` } } };
  const first = await startChannels(webhook(), { agents });
  const delivery = first.post('hello');
  await expect
    .poll(async () => (await first.operator.sessions.list()).items)
    .toMatchObject([{ state: 'running' }]);
  await first.stop();
  await delivery;

  const second = await startChannels({}, { root: first.root, agents });
  const [run] = await second.runs();
  expect(run?.status).toBe('interrupted');
  await writeFile(join(second.cwd, 'go'), '');
  await second.operator.sessions.resume({ id: run!.session! });
  await second.reaches(run!.session!, 'completed');
  expect(await second.transcripts()).toContain('This work is confined');
});

test('a message that ended in the queue is still confined when it is run again', async () => {
  const fleet = await startChannels(webhook(), {
    agents: { helper: { ...GATED, maxSessions: 1 } },
  });
  const { sessions, delegations } = fleet.operator;
  const busy = await sessions.start({ agent: 'helper', prompt: 'think-until never' });
  const delivery = fleet.post('write made x');
  const queued = async () =>
    (await delegations.list({})).items.find(({ from }) => from === 'channel:hook');
  await expect.poll(queued).toMatchObject({ status: 'queued' });
  const { id } = (await queued())!;
  await delegations.cancel({ id });
  await delivery;
  await sessions.cancel({ id: busy.id });

  const again = await delegations.again({ id });
  await expect.poll(() => delegations.get({ id: again.id })).toMatchObject({ status: 'completed' });
  expect(await fleet.transcripts()).toContain('This work is read-only');
  expect(existsSync(join(fleet.cwd, 'made'))).toBe(false);
});
