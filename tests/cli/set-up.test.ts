import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { refusal, serve, start, type Served } from './cli.ts';

let fleet: Served;
beforeAll(async () => {
  fleet = await serve({
    coder: { approval: 'full' },
    keeper: { approval: 'full', env: { TOKEN: '${secret:token}' } },
  });
});
afterAll(() => fleet.stop());

test('a secret comes from stdin without its line break, and never from arguments', async () => {
  await fleet.run(['secrets', 'set', 'token'], { input: 'a-secret-value\r\n' });
  const prompt = 'shell printf %s "$TOKEN" | wc -c > length';
  const [set, api] = await Promise.all([
    fleet.run(['secrets', 'set', 'other', 'hunter2']),
    fleet.run(['api', 'secrets.set', 'other', 'value=hunter2']),
    fleet.ok('run', 'keeper', prompt),
  ]);
  expect(Number(readFileSync(join(fleet.cwd, 'length'), 'utf8'))).toBe('a-secret-value'.length);
  expect([set, api]).toEqual([refusal('on stdin'), refusal('on stdin')]);
  expect(set.stderr + api.stderr).not.toContain('hunter2');
  expect(await fleet.json('secrets')).toEqual({ items: [{ name: 'token' }] });
});

test("a thread is reviewed and merged by its work's id", async () => {
  const repository = await temporaryFolder();
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  execFileSync('git', ['init', '-q', repository]);
  execFileSync('git', [
    '-C',
    repository,
    ...author,
    'commit',
    '-q',
    '--allow-empty',
    '-m',
    'Start',
  ]);
  const args = ['run', 'coder', 'write new.txt text', '--cwd', '.', '--thread', 'new', '--json'];
  const { id } = JSON.parse((await fleet.run(args, { cwd: repository })).stdout) as { id: string };
  expect(await fleet.ok('threads', 'diff', id)).toMatch(/added new.txt[^]*\+text/);
  expect(existsSync(join(repository, 'new.txt'))).toBe(false);
  await fleet.ok('threads', 'merge', id);
  expect(readFileSync(join(repository, 'new.txt'), 'utf8')).toBe('text');
});

test('an entry of any kind is saved, kept from overwriting, disabled and removed', async () => {
  const file = join(fleet.cwd, 'night.yaml');
  writeFileSync(
    file,
    '\ufeff# Nightly\r\nschedule: "0 2 * * *"\r\ntarget: { name: coder }\r\nprompt: hi\r\n',
  );
  expect(await fleet.ok('registry', 'put', 'schedules', file)).toContain('night is live');
  expect(await fleet.run(['registry', 'put', 'schedules', file])).toEqual(refusal('--replace'));
  expect(await fleet.ok('registry', 'disable', 'schedules', 'night')).toContain('is disabled');
  expect(await fleet.ok('registry', 'show', 'schedules', 'night')).toMatch(
    /# Nightly[^]*enabled: false/,
  );
  expect(await fleet.ok('registry', 'enable', 'schedules', 'night')).toContain('is live');
  await fleet.ok('registry', 'remove', 'schedules', 'night');
  expect(existsSync(join(fleet.home.workspace, 'schedules/night.yaml'))).toBe(false);
});

test('api calls an operation by its document, and names each slip', async () => {
  const [made, csv, ...slips] = await Promise.all([
    fleet.json('api', 'delegations.create', 'target={"name":"coder"}', 'prompt=12'),
    fleet.ok('api', 'history.exportList', 'status=timeout'),
    fleet.run(['api', 'thread.merge']),
    fleet.run(['api', 'threads.merge']),
    fleet.run(['api', 'delegations.list', 'limt=1']),
    fleet.run(['registry', 'list', 'agent']),
  ]);
  expect(made).toMatchObject({ to: 'local/coder', prompt: '12' });
  expect(csv).toContain('id,created,from');
  expect(slips).toEqual(
    ['mean threads.merge?', 'threads.merge ID', 'mean limit?', 'mean agents?'].map(refusal),
  );
});

test('with no fleet, a mistyped command gets a suggestion and a true one says what to start', async () => {
  const ended = await Promise.all(
    [['aprove'], ['keys', 'lst'], ['ps']].map((args) => start(args).ended),
  );
  expect(ended).toEqual(['mean approve?', 'mean list?', 'flotilla serve'].map(refusal));
});

test('validate needs no fleet, and gives file, line and cause', async () => {
  const cwd = await temporaryFolder();
  const files = {
    'agents/good.yaml': '\ufeffpreset: claude\r\n',
    'agents/bad.yaml': 'preset: claude\n\naproval: ask\n',
    'agents/copy.yml': 'name: twin\npreset: claude',
    'agents/twin.yaml': 'preset: claude',
    'schedule/lost.yaml': '',
    'cp.toml': '\nlisten = \n',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const [whole, one] = await Promise.all([
    start(['validate', '.'], { cwd }).ended,
    start(['validate', 'agents/good.yaml', '--json'], { cwd }).ended,
  ]);
  expect(whole.code).toBe(1);
  expect(whole.stdout.split('\n')).toEqual([
    'agents/bad.yaml:3: unknown key "aproval"; did you mean "approval"?',
    'agents/copy.yml: twin.yaml has the same name; rename one',
    'agents/twin.yaml: copy.yml has the same name; rename one',
    expect.stringMatching(/^cp.toml:2: \w/),
    'schedule: this folder is not read; did you mean "schedules"?',
    'Files checked: 6. Faults: 5.',
    '',
  ]);
  expect([one.code, JSON.parse(one.stdout)]).toEqual([0, { ok: true, checked: 1, problems: [] }]);
});
