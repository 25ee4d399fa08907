import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import type { Checkup } from '../../src-main/cli/doctor-report.ts';
import { sandbox } from '../support/agents/sandbox.ts';
import { ADMIN_KEY, startTestFleet } from '../support/fleet.ts';
import { CREDENTIAL, machineIn } from './machine.ts';

function setUp() {
  const machine = machineIn(sandbox());
  const root = join(machine.home, 'flotilla');
  async function doctor(args: string[], extra: NodeJS.ProcessEnv = {}) {
    const { DBUS_SESSION_BUS_ADDRESS } = process.env;
    const env = { ...machine.env, DBUS_SESSION_BUS_ADDRESS, FLOTILLA_HOME: root, ...extra };
    const cli = join(packageRoot, 'src-main/cli.ts');
    return (await promisify(execFile)(process.execPath, [cli, 'doctor', ...args], { env })).stdout;
  }
  return { ...machine, root, doctor };
}

test('with no fleet it reports the machine, writes nothing and sends no control code', async () => {
  const { doctor, program, profile, write, root } = setUp();
  await using other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const { port } = other.address() as AddressInfo;
  write('flotilla/workspace/cp.toml', `listen = "127.0.0.1:${port}"`);
  const odd = 'odd\u001b]0;title\u0007\u009b2J\r\u202e';
  profile(`export PATH="$HOME/tools/${odd}:$PATH" ANTHROPIC_API_KEY=${CREDENTIAL}`);
  const path = program(`${odd}/claude`, String.raw`printf '\033[31m2.1.0\033[0m'`);
  write('.claude/.credentials.json', { claudeAiOauth: { accessToken: CREDENTIAL } });

  const [text, json] = await Promise.all([doctor([]), doctor(['--json'])]);
  expect(text).toMatch(/Claude Code\n +Your copy .*claude \(2\.1\.0\)\n.*flotilla install claude/);
  expect(text).toMatch(/Who pays +Your Claude subscription\n +Ignored +ANTHROPIC_API_KEY/);
  expect(text).toContain(`${port}: in use`);
  for (const output of [text, json]) {
    expect(output).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(output).not.toContain(CREDENTIAL);
  }
  const checkup = JSON.parse(json) as Checkup;
  expect(checkup).toMatchObject({
    node: { version: process.versions.node },
    keychain: { available: false },
    port: { state: 'taken', number: port },
  });
  expect(checkup.git?.version).toMatch(/^\d+\.\d+/);
  expect(checkup.agents[0]?.program).toEqual({ path, version: '2.1.0' });
  expect(readdirSync(root)).toEqual(['workspace']);
});

test('it runs beside a fleet, and finds its port', async () => {
  const { doctor } = setUp();
  const { home, port } = await startTestFleet({ settings: 'listen = "127.0.0.1:0"' });
  const text = await doctor([], { FLOTILLA_HOME: home.root, FLOTILLA_ADMIN_KEY: ADMIN_KEY });
  expect(text).toContain(`${port}: Flotilla is listening on it`);
});

test('broken settings are reported beside all the rest', async () => {
  const { doctor, write } = setUp();
  write('flotilla/workspace/cp.toml', 'listen = = 1');
  expect(await doctor([])).toMatch(/Port +Unknown\. .*cp\.toml: line 1[^]*Claude Code/);
});
