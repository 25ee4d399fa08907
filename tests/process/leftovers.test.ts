import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'node:querystring';
import { expect, onTestFinished, test } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { processTable } from '../../src-main/base/process/table.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { pidIn } from '../support/agents/pid-file.ts';
import { sandbox, silentLog } from '../support/agents/sandbox.ts';
import { ADMIN_KEY, writeAgent } from '../support/fleet.ts';
import { isAlive } from '../support/processes.ts';
import { ownPrograms } from '../support/programs.ts';

async function serve(env: NodeJS.ProcessEnv) {
  const args = [join(packageRoot, 'src-main/cli.ts'), 'serve', '--port', '0'];
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const end = (signal: NodeJS.Signals) => child.kill(signal) && exited;
  onTestFinished(async () => {
    await end('SIGTERM');
  });
  const url = /http:[^,]+/.exec(String(await once(child.stdout, 'data')))?.[0];
  async function api<Answer>(path: string, body?: object) {
    const response = await fetch(`${url}/api${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${ADMIN_KEY}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Answer;
  }
  return { api, end, pid: child.pid! };
}

/** A process that is none of Flotilla's, and leads a group as an agent does. */
function stranger() {
  const since = processTable.now();
  const child = spawn('sleep', ['120'], { detached: true, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { pid: child.pid!, since, until: processTable.now() };
}

async function takeOver(folder: string) {
  const spawner = new Spawner({ clock: systemClock, log: silentLog });
  onTestFinished(() => spawner[Symbol.asyncDispose]());
  await spawner.takeOver(folder);
  return spawner;
}

function ownMachine() {
  const cwd = sandbox();
  const home = homeAt(join(cwd, 'flotilla'));
  const env = {
    ...ownPrograms(join(cwd, 'bin')),
    HOME: cwd,
    DBUS_SESSION_BUS_ADDRESS: process.env.DBUS_SESSION_BUS_ADDRESS,
    FLOTILLA_HOME: home.root,
    FLOTILLA_ADMIN_KEY: ADMIN_KEY,
  };
  return { cwd, home, env, records: join(home.state, 'processes') };
}

function writeRecord(folder: string, record: object) {
  writeFileSync(join(folder, stringify({ ...record })), '');
}

test('after a SIGKILL the next start ends what was left, and the session can be resumed', async () => {
  const { cwd, home, env, records } = ownMachine();
  await writeAgent(home.workspace, 'coder', { cwd, approval: 'full' });
  writeFileSync(join(cwd, 'stubborn'), "trap '' TERM HUP; echo $$ > $1; exec sleep 120\n");

  const first = await serve(env);
  const prompt = [
    'shell env -i /bin/sh -c "PATH=$PATH setsid sh stubborn escaped > /dev/null 2>&1 &"',
    'shell echo $PPID > agent',
    'hang',
  ].join('\n');
  const { id } = await first.api<SessionView>('/sessions', {
    agent: 'coder',
    prompt,
    mode: 'session',
  });
  const left = await Promise.all(['agent', 'escaped'].map((name) => pidIn(join(cwd, name))));
  onTestFinished(() => left.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
  const transcript = async (fleet: typeof first) =>
    JSON.stringify(await fleet.api(`/sessions/${id}/transcript`));
  await expect.poll(async () => (await transcript(first)).match(/"completed"/g)).toHaveLength(2);
  const { conversation } = await first.api<SessionView>(`/sessions/${id}`);
  await first.end('SIGKILL');

  // As if a second agent had died, and the system had given its pid to this process.
  const innocent = stranger();
  const record = readdirSync(records)
    .map((name) => parse(name))
    .find(({ pid }) => Number(pid) === left[0]);
  writeRecord(records, { ...record, tag: '1', pid: innocent.pid });
  expect(left.filter(isAlive)).toEqual(left);

  const second = await serve(env);
  expect(left.filter(isAlive)).toEqual([]);
  expect(isAlive(innocent.pid)).toBe(true);

  const { items } = await second.api<{ items: { id: string }[] }>('/inbox');
  expect(items).toMatchObject([{ kind: 'interrupted', session: id }]);
  await second.api(`/inbox/${items[0]!.id}`, { decision: 'allow' });
  await expect.poll(() => second.api(`/sessions/${id}`)).toMatchObject({ id, state: 'idle' });
  await second.api(`/sessions/${id}/prompt`, { prompt: 'recall' });
  await expect.poll(() => transcript(second)).toContain(String.raw`\"restored\":true`);
  expect(await transcript(second)).toContain(String.raw`\"sessionId\":\"${conversation!}\"`);

  await second.end('SIGTERM');
  expect(readdirSync(records)).toEqual([]);
});

test('a process that was started while nothing could be written is ended too', async () => {
  const { cwd, env, records } = ownMachine();
  const first = await serve(env);
  execFileSync('prlimit', ['--pid', String(first.pid), '--fsize=0:']);
  const command = ['sh', '-c', `ulimit -S -f unlimited; echo $$ > ${cwd}/pid; exec sleep 120`];
  const unanswered = first.api('/agents/test', { name: 'mute', command }).catch(() => 'cut');
  const pid = await pidIn(join(cwd, 'pid'));
  await expect.poll(() => readdirSync(records)).toHaveLength(1);
  await first.end('SIGKILL');
  expect([await unanswered, isAlive(pid)]).toEqual(['cut', true]);

  await serve(env);
  expect(isAlive(pid)).toBe(false);
});

test('a process with no mark is known by its pid, start time and boot together', async () => {
  const folder = sandbox();
  const boot = await processTable.boot();
  const [ours, ofAnotherBoot] = [stranger(), stranger()];
  const write = (tag: string, record: object) =>
    writeRecord(folder, { tag, owner: 0, boot, ...record });
  write('1', ours);
  write('2', { ...ofAnotherBoot, boot: 'an earlier one' });
  writeFileSync(join(folder, '.DS_Store'), '');

  await takeOver(folder);
  expect([ours.pid, ofAnotherBoot.pid].map(isAlive)).toEqual([false, true]);
  expect(readdirSync(folder)).toEqual([]);
});

test("a start on a copy of a running home leaves that home's processes alone", async () => {
  const cwd = sandbox();
  const spawner = await takeOver(join(cwd, 'original'));
  await spawner.spawn({ command: ['sh', '-c', 'echo $$ > pid; exec sleep 120'], cwd });
  const pid = await pidIn(join(cwd, 'pid'));
  const recorded = () => readdirSync(join(cwd, 'original'));
  await expect.poll(recorded).toEqual([expect.stringContaining(`pid=${pid}&`)]);
  cpSync(join(cwd, 'original'), join(cwd, 'copy'), { recursive: true });

  await takeOver(join(cwd, 'copy'));
  expect(isAlive(pid)).toBe(true);
});
