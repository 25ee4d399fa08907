import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { nodeProgram } from '../../src-main/base/process/node-program.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { pidIn } from '../support/agents/pid-file.ts';
import { isAlive } from '../support/processes.ts';
import { sandbox, silentLog } from '../support/agents/sandbox.ts';

function setUp() {
  const cwd = sandbox();
  const spawner = new Spawner({ clock: systemClock, log: silentLog });
  onTestFinished(() => spawner[Symbol.asyncDispose]());
  writeFileSync(join(cwd, 'stubborn'), "trap '' TERM HUP; echo $$ > $1; exec sleep 120\n");
  const sh = (script: string) => spawner.spawn({ command: ['sh', '-c', script], cwd });
  return { cwd, spawner, sh, pid: (name: string) => pidIn(join(cwd, name)) };
}

describe('starting', () => {
  test("a child gets the allowlist and its own variables, and none of the user's keys", async () => {
    const { spawner, cwd } = setUp();
    vi.stubEnv('ANTHROPIC_API_KEY', 'stray');
    vi.stubEnv('FLOTILLA_ADMIN_KEY', 'stray');
    vi.stubEnv('LC_PAPER', 'C');
    writeFileSync(join(cwd, '.bash_profile'), 'export OPENAI_API_KEY=stray\n');
    const tree = await spawner.spawn({ command: ['env'], cwd, env: { GIVEN: 'yes' } });
    const env = await text(tree.stdout);
    expect(env.split('\n')).toEqual(
      expect.arrayContaining(['GIVEN=yes', 'LC_PAPER=C', `HOME=${cwd}`]),
    );
    expect(env).not.toContain('stray');
  });

  test("a program is found on the login shell's PATH", async () => {
    const { spawner, cwd } = setUp();
    mkdirSync(join(cwd, 'tools'));
    writeFileSync(join(cwd, 'tools/greet'), '#!/bin/sh\necho "$1"\n', { mode: 0o755 });
    writeFileSync(join(cwd, '.bash_profile'), 'echo banner; PATH=$HOME/tools:$PATH\n');
    const tree = await spawner.spawn({ command: ['greet', '$(id); --help'], cwd });
    expect(await text(tree.stdout)).toBe('$(id); --help\n');
  });

  test('a profile that hangs is ended, and the program still starts', async () => {
    const { spawner, cwd, pid } = setUp();
    writeFileSync(join(cwd, '.bash_profile'), 'cd; exec sh stubborn profile\n');
    const tree = await spawner.spawn({ command: ['echo', 'started'], cwd });
    expect(await text(tree.stdout)).toBe('started\n');
    const profile = await pid('profile');
    await expect.poll(() => isAlive(profile)).toBe(false);
  });

  test('a missing program or folder is named', async () => {
    const { spawner, cwd } = setUp();
    await expect(spawner.spawn({ command: ['no-such'], cwd })).rejects.toThrow(
      '"no-such" is not on your PATH',
    );
    await expect(spawner.spawn({ command: ['~/stubborn'], cwd })).rejects.toThrow(
      `${cwd}/stubborn does not exist or is not executable`,
    );
    await expect(spawner.spawn({ command: ['env'], cwd: join(cwd, 'gone') })).rejects.toThrow(
      'There is no working folder',
    );
  });

  test("a Node script does not hand Electron's switch on", async () => {
    const { spawner, cwd } = setUp();
    writeFileSync(join(cwd, 'a.js'), 'console.log(typeof process.env.ELECTRON_RUN_AS_NODE)');
    const tree = await spawner.spawn({ ...nodeProgram('a.js'), cwd });
    expect(await text(tree.stdout)).toBe('undefined\n');
  });
});

describe.runIf(process.platform === 'linux')('stopping', () => {
  const ESCAPES = {
    child: 'sh stubborn child &',
    session: 'setsid sh stubborn session &',
    orphan: '(setsid sh stubborn orphan &) ;',
    unmarked: '(setsid env -i sh stubborn unmarked &) ;',
  };
  const script = Object.values(ESCAPES).join(' ');

  test('ends every descendant, however it got away, and no stranger', async () => {
    const { sh, pid } = setUp();
    const tree = await sh(`${script} sh stubborn root`);
    await sh('sh stubborn neighbour');
    const stranger = spawn('sleep', ['120']);
    onTestFinished(() => void stranger.kill());
    const pids = await Promise.all([...Object.keys(ESCAPES), 'root'].map(pid));
    const others = [await pid('neighbour'), stranger.pid!];
    await tree.stop();
    expect(pids.filter(isAlive)).toEqual([]);
    expect(others.filter(isAlive)).toEqual(others);
  });

  test('what a crashed process leaves behind is ended', async () => {
    const { sh, pid } = setUp();
    const tree = await sh(`${script} read line; kill -9 $$`);
    const pids = await Promise.all(Object.keys(ESCAPES).map(pid));
    tree.stdin.write('\n');
    expect(await tree.exited).toBe('SIGKILL');
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  });

  test('an exit that awaits nothing leaves no process', async () => {
    const { cwd, pid } = setUp();
    const base = join(import.meta.dirname, '../../src-main/base');
    const program = `
      import { systemClock } from ${JSON.stringify(`${base}/clock.ts`)};
      import { Spawner } from ${JSON.stringify(`${base}/process/spawner.ts`)};
      const spawner = new Spawner({ clock: systemClock, log: console });
      await spawner.spawn({ command: ['sh', '-c', ${JSON.stringify(`${script} wait`)}], cwd: '.' });
      process.stdin.once('data', () => process.exit());`;
    const host = spawn(process.execPath, ['--input-type=module', '-e', program], { cwd });
    const pids = await Promise.all(Object.keys(ESCAPES).map(pid));
    host.stdin.write('\n');
    await once(host, 'exit');
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  });
});
