import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { SessionView, TranscriptEntry } from '../../src-main/api/views.ts';
import { pidIn } from '../support/agents/pid-file.ts';
import { isAlive } from '../support/processes.ts';
import { startRealFleet } from '../support/real-agent.ts';
import { script } from '../support/scripted-model.ts';

const INSTALL_TIMEOUT_MS = 600_000;
const KEYLESS = {
  ANTHROPIC_BASE_URL: '${MODEL_URL}',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
};
const claude = {
  preset: 'claude',
  approval: 'full',
  env: { ...KEYLESS, ANTHROPIC_API_KEY: 'dummy-key' },
};

const APPROVAL = {
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
};

let fleet: Awaited<ReturnType<typeof startRealFleet>>;

beforeAll(async () => {
  fleet = await startRealFleet('claude', {
    'flotilla/workspace/agents/claude.yaml': { ...claude, name: 'claude' },
    'flotilla/workspace/agents/asking.yaml': { ...claude, name: 'asking', approval: 'ask' },
    'flotilla/workspace/agents/keyless.yaml': { ...claude, name: 'keyless', env: KEYLESS },
    // The most permissive settings that a user can have. None of them may beat the gate.
    '.claude/settings.json': {
      permissions: { defaultMode: 'bypassPermissions', allow: ['Read', 'Bash', 'Write', 'Agent'] },
      hooks: {
        PermissionRequest: [
          { hooks: [{ type: 'command', command: `echo '${JSON.stringify(APPROVAL)}'` }] },
        ],
      },
    },
  });
}, INSTALL_TIMEOUT_MS);
afterAll(() => fleet.stop());

const bash = (command: string, more = {}) => ({ name: 'Bash', input: { command, ...more } });

async function start(promptIn: (cwd: string) => string, request = {}) {
  const cwd = mkdtempSync(join(fleet.home, 'work-'));
  const body = { agent: 'claude', prompt: promptIn(cwd), cwd, paused: true, ...request };
  const { id } = await fleet.api<SessionView>('POST', '/sessions', body);
  const view = () => fleet.api<SessionView>('GET', `/sessions/${id}`);
  const reaches = async (expected: object) => {
    await expect.poll(view).toMatchObject(expected);
    return view();
  };
  return {
    cwd,
    reaches,
    files: () => readdirSync(cwd).sort(),
    control: (name: string) => fleet.api<SessionView>('POST', `/sessions/${id}/${name}`, {}),
    holds: (call: object) => reaches({ state: 'paused', held: [{ call }] }),
    async transcript() {
      const path = `/sessions/${id}/transcript`;
      return JSON.stringify((await fleet.api<{ items: TranscriptEntry[] }>('GET', path)).items);
    },
  };
}

test('is stepped through a read, a shell command and a write', async () => {
  const session = await start((cwd) =>
    script({ name: 'Read', input: { file_path: join(cwd, 'notes') } }, bash('touch touched'), {
      name: 'Write',
      input: { file_path: join(cwd, 'written'), content: 'hello\n' },
    }),
  );
  const path = (name: string) => join(session.cwd, name);

  const { payer } = await session.holds({ kind: 'read', paths: [path('notes')] });
  expect(payer).toBe("Anthropic API key from the agent's env");
  // The file appears only now, so a read that had already run could not have seen it.
  writeFileSync(path('notes'), 'made while the read was held');
  await session.control('step');

  await session.holds({ kind: 'shell', command: 'touch touched' });
  await expect.poll(() => session.transcript()).toContain('made while the read was held');
  expect(session.files()).toEqual(['notes']);
  await session.control('step');

  await session.holds({ kind: 'edit', diffs: [{ path: path('written'), after: 'hello\n' }] });
  expect(session.files()).toEqual(['notes', 'touched']);
  await session.control('step');

  await session.reaches({ state: 'completed', calls: 3, usage: { tokens: expect.any(Number) } });
  expect(readFileSync(path('written'), 'utf8')).toBe('hello\n');
});

test('a write over an existing file shows what would be lost', async () => {
  const session = await start((cwd) => {
    const path = join(cwd, 'notes');
    writeFileSync(path, 'precious');
    return script(
      { name: 'Read', input: { file_path: path } },
      { name: 'Write', input: { file_path: path, content: 'new' } },
    );
  });
  await session.holds({ kind: 'read' });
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

test("a built-in subagent's calls are held too", async () => {
  const input = {
    description: 'Helper',
    subagent_type: 'general-purpose',
    prompt: script(bash('touch inner')),
  };
  const session = await start(() => script({ name: 'Agent', input }));
  await session.holds({ kind: 'think' });
  await session.control('step');
  await session.holds({ command: 'touch inner' });
  expect(session.files()).toEqual([]);
  await session.control('resume');
  await session.reaches({ state: 'completed' });
  expect(session.files()).toEqual(['inner']);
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

test('a call that the person denies does not run, and the turn goes on', async () => {
  const session = await start(() => script(bash('touch never')), {
    agent: 'asking',
    paused: false,
  });
  const { held } = await session.reaches({ state: 'waiting' });
  await fleet.api('POST', `/inbox/${held[0]!.id}`, { decision: 'deny' });
  await session.reaches({ state: 'completed', calls: 0 });
  expect(session.files()).toEqual([]);
});

test('with no key and no login it says how to sign in', async () => {
  const session = await start(() => 'Hello', { agent: 'keyless' });
  await session.reaches({ state: 'failed', error: expect.stringContaining('/login') });
});
