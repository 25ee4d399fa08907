import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readAdminFile } from '../../src-main/base/admin-file.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { DialIn } from '../support/dial-in.ts';
import { writeAgent } from '../support/fleet.ts';
import { temporaryFolder } from '../support/folder.ts';
import { isAlive } from '../support/processes.ts';
import { BIN } from './cli.ts';

function serve(root: string, ...args: string[]) {
  const env = { ...process.env, FLOTILLA_HOME: root, BOSS_KEY: BOSS.key };
  const child = spawn(process.execPath, [BIN, 'serve', ...args], {
    env,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data: Buffer) => (output += data.toString()));
  const address = () => /http:\/\/[\d.:]+/.exec(output)?.[0];
  return {
    child,
    ended: once(child, 'close').then(([code]) => ({ code: code as number, output })),
    url: async () => {
      await expect.poll(address).toBeDefined();
      return address()!;
    },
  };
}

const BOSS = {
  key: 'boss-key-for-tests-0123456789',
  namespace: 'local',
  name: 'boss',
  type: 'primary',
};

test('SIGTERM drains the wire, ends every process, and exits 0', async () => {
  const home = homeAt(await temporaryFolder());
  const cwd = await temporaryFolder();
  await writeAgent(home.workspace, 'coder', { cwd, approval: 'full' });
  const config = join(cwd, 'cp.toml');
  writeFileSync(
    config,
    '[[agents]]\nkey = "${BOSS_KEY}"\nnamespace = "local"\nname = "boss"\ntype = "primary"',
  );
  const { child, url, ended } = serve(home.root, '--config', config, '--port', '0');
  using boss = await DialIn.register(await url(), BOSS);
  expect(statSync(home.adminFile).mode & 0o777).toBe(0o600);

  await boss.delegate('coder', { prompt: 'shell echo $$ > new; mv new pid; exec sleep 600' });
  await expect.poll(() => existsSync(join(cwd, 'pid'))).toBe(true);
  child.kill('SIGTERM');
  expect(await boss.next('cp/delegate_result')).toMatchObject({
    error: 'control plane shutting down',
  });
  expect(await boss.closed).toMatchObject({ code: 1012 });
  expect(await ended).toMatchObject({ code: 0, output: expect.stringContaining('in memory only') });
  expect(isAlive(Number(readFileSync(join(cwd, 'pid'), 'utf8')))).toBe(false);
  expect(existsSync(home.adminFile)).toBe(false);
});

test('a home in use, a taken port and a missing config each get a clear refusal', async () => {
  const home = homeAt(await temporaryFolder());
  const { port } = new URL(await serve(home.root, '--port', '0').url());
  const access = readFileSync(home.adminFile, 'utf8');
  const refusal = (text: string) => ({ code: 1, output: expect.stringContaining(text) });

  expect(await serve(home.root, '--port', '0').ended).toEqual(refusal('FLOTILLA_HOME'));
  expect(readFileSync(home.adminFile, 'utf8')).toBe(access);
  expect(await serve(await temporaryFolder(), '--port', port).ended).toEqual(refusal('Try --port'));
  expect(await serve(await temporaryFolder(), '--port', '0', '-c', 'absent.toml').ended).toEqual(
    refusal('absent.toml'),
  );
});

test('when no file may grow, a save is refused, and the fleet carries on and can still quit', async () => {
  const home = homeAt(await temporaryFolder());
  const { child, url, ended } = serve(home.root, '--port', '0');
  const agents = `${await url()}/api/agents`;
  const { key } = await readAdminFile(home);
  const headers = { authorization: `Bearer ${key!}` };
  const limit = (bytes: string) =>
    execFileSync('prlimit', ['--pid', String(child.pid), `--fsize=${bytes}:`]);
  const save = async () => {
    const body = JSON.stringify({ name: 'coder', command: ['true'] });
    const response = await fetch(agents, { method: 'POST', headers, body });
    return { status: response.status, text: await response.text() };
  };
  limit('0');
  expect(await save()).toEqual({ status: 503, text: expect.stringContaining('EFBIG') });
  limit('unlimited');
  expect(await save()).toMatchObject({ status: 200 });

  // History fails to record this, and the log fails to say so.
  limit('0');
  await writeAgent(home.workspace, 'coder', {});
  const status = () => fetch(new URL('status', agents), { headers });
  await expect.poll(async () => (await status()).text()).toContain('History cannot be written');
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 0 });
});
