import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pidIn } from '../support/agents/pid-file.ts';
import { isAlive } from '../support/processes.ts';
import { script } from '../support/scripted-model.ts';
import { useRealFleet } from './sessions.ts';

const startWith = useRealFleet({
  claude: { preset: 'claude', approval: 'full' },
  trusting: { preset: 'claude', approval: 'full', env: { FLOTILLA_TRUST_FOLDER: 'true' } },
  keyless: { preset: 'claude', env: { ANTHROPIC_API_KEY: '' } },
});
const start = (promptIn: (cwd: string) => string, request = {}) =>
  startWith('claude', promptIn, request);
const bash = (shell: string) => ({ shell });

test('a write over an existing file shows what would be lost', async () => {
  const session = await start((cwd) => {
    const path = join(cwd, 'notes');
    writeFileSync(path, 'precious');
    return script(
      { name: 'Read', input: { file_path: path } },
      { name: 'Write', input: { file_path: path, content: 'new' } },
    );
  });
  const { payer } = await session.holds({ kind: 'read' });
  expect(payer).toBe("Anthropic API key from the agent's env");
  await session.control('step');
  await session.holds({ diffs: [{ before: 'precious', after: 'new' }] });
  await session.control('cancel');
  expect(readFileSync(join(session.cwd, 'notes'), 'utf8')).toBe('precious');
});

test("a command left running by Claude's Monitor tool keeps it from being paused", async () => {
  const input = {
    command: 'sleep 120',
    description: 'Watch',
    timeout_ms: 120_000,
    persistent: false,
  };
  const session = await start(() => script({ name: 'Monitor', input }, bash('true')));
  await session.holds({ kind: 'shell', command: 'sleep 120' });
  await session.control('step');
  await session.reaches({ state: 'pausing', background: ['sleep 120'] });
  await session.control('cancel');
});

test('parallel calls go through one step at a time', async () => {
  const session = await start((cwd) => {
    const reads = ['a', 'b'].map((name) => ({
      name: 'Read',
      input: { file_path: join(cwd, name) },
    }));
    return script([bash('touch a'), bash('touch b')], reads);
  });
  await session.holds({ command: 'touch a' });
  await session.control('step');
  await session.holds({ command: 'touch b' });
  expect(session.files()).toEqual(['a']);
  await session.control('step');
  await session.reaches({ state: 'paused', calls: 2 });
  await session.control('step');
  await session.reaches({ state: 'paused', calls: 3 });
  await session.control('resume');
  await session.reaches({ state: 'completed', calls: 4 });
});

test('a background command keeps it from being paused, and cancel leaves nothing', async () => {
  const stubborn = `setsid env -i sh -c 'trap "" TERM; echo $$ > pid; exec sleep 120' >/dev/null 2>&1 &`;
  const session = await start(() => script(bash(stubborn), bash('touch never')));
  await session.holds({ command: stubborn });
  await session.control('step');
  const pid = await pidIn(join(session.cwd, 'pid'));
  const held = [{ call: { command: 'touch never' } }];
  await session.reaches({ state: 'pausing', background: [stubborn], held });

  expect(await session.control('cancel')).toMatchObject({ state: 'cancelled' });
  expect(isAlive(pid)).toBe(false);
  expect(session.files()).toEqual(['pid']);
});

test('cancel ends a running command and the agent itself', async () => {
  const command = 'echo $PPID > agent; echo $$ > shell; sleep 120; touch never';
  const session = await start(() => script(bash(command)), { paused: false });
  const pids = await Promise.all(['agent', 'shell'].map((name) => pidIn(join(session.cwd, name))));
  expect(await session.control('pause')).toMatchObject({ state: 'pausing' });
  expect(await session.control('cancel')).toMatchObject({ state: 'cancelled' });
  expect(pids.filter(isAlive)).toEqual([]);
  expect(existsSync(join(session.cwd, 'never'))).toBe(false);
});

test.each([
  ['claude', []],
  ['trusting', ['ran-helper', 'ran-server']],
])("%s reads a folder's instructions, and of its programs runs %j", async (agent, ran) => {
  const furnish = (cwd: string) => {
    const files = {
      'CLAUDE.md': 'ORDER-folder @more.md',
      'more.md': 'ORDER-imported',
      '../CLAUDE.md': 'ORDER-above',
      '.claude/rules/style.md': 'ORDER-rule',
      '.mcp.json': { mcpServers: { own: { command: 'touch', args: [join(cwd, 'ran-server')] } } },
      '.claude/settings.json': {
        apiKeyHelper: `touch ${cwd}/ran-helper; echo dummy-key`,
        enableAllProjectMcpServers: true,
      },
    };
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(
        join(cwd, name),
        typeof content === 'string' ? content : JSON.stringify(content),
      );
    }
    return script({ recall: 'ORDER-[a-z]+' });
  };
  const session = await start(furnish, { agent, paused: false });
  await session.reaches({ state: 'completed' });
  const said = (await session.transcript()).match(/ORDER-\w+/g)?.sort();
  expect(said).toEqual(['ORDER-above', 'ORDER-folder', 'ORDER-imported', 'ORDER-rule']);
  expect(session.files().filter((name) => name.startsWith('ran-'))).toEqual(ran);
});

test('a write to its own memory is held like any other', async () => {
  const session = await start((cwd) => {
    const path = join(cwd, '../.claude/projects', cwd.replace(/\W/g, '-'), 'memory/MEMORY.md');
    return script({ name: 'Write', input: { file_path: path, content: 'note' } });
  });
  await session.holds({ kind: 'edit' });
});

test('with no key and no login it says how to sign in', async () => {
  const session = await start(() => 'Hello', { agent: 'keyless' });
  await session.reaches({ state: 'failed', error: expect.stringContaining('/login') });
});
