import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import { describeCall } from '../../src-main/runtimes/acp/describe-call.ts';
import { HookServer } from '../../src-main/runtimes/acp/hook-server.ts';
import { askGate, GATE_VARIABLE } from '../../src-main/runtimes/acp/inside/ask-gate.ts';
import { RateLimited } from '../../src-main/sessions/driver.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { drive } from './harness.ts';

const CALL = { type: 'call', id: '1', name: 'Bash', input: {} } as const;
const described = (rawInput: object, context = {}) =>
  describeCall(undefined, { toolCallId: '1', rawInput }, { cwd: '/work', ...context });

test('a hook is refused with a wrong token, and when its gate goes away', async () => {
  const closed = new AbortController();
  const arrived = Promise.withResolvers<undefined>();
  const server = new HookServer(({ type }) => {
    if (type === 'live') return Promise.resolve(undefined);
    arrived.resolve(undefined);
    return new Promise(() => undefined);
  });
  const address = (await server.listen(closed.signal))[GATE_VARIABLE]!;
  vi.stubEnv(GATE_VARIABLE, `${address}x`);
  expect(await askGate({ type: 'live' })).toContain('no call may run');
  vi.stubEnv(GATE_VARIABLE, address);
  expect(await askGate({ type: 'live' })).toBeUndefined();
  const waiting = askGate(CALL);
  await arrived.promise;
  closed.abort();
  server[Symbol.dispose]();
  expect(await waiting).toContain('no call may run');
  vi.unstubAllEnvs();
});

test('an agent whose command gets past its hook is ended', async () => {
  const plugin = pathToFileURL(
    join(packageRoot, 'src-main/runtimes/acp/inside/opencode-plugin.ts'),
  );
  const load = `data:text/javascript,import plugin from "${plugin.href}"; await plugin();`;
  const agent = drive({
    preset: 'opencode',
    command: scriptedAgentCommand.toSpliced(1, 0, '--import', load),
  });
  expect(await agent.driver.ready).toMatchObject({ gate: 'every-call' });
  const ran = {
    sessionUpdate: 'tool_call',
    toolCallId: '1',
    title: 'rm',
    kind: 'execute',
    status: 'completed',
  };
  await expect(agent.driver.prompt(`send ${JSON.stringify(ran)}`)).rejects.toThrow(
    'without passing the gate',
  );
  expect(agent.losses).toHaveLength(1);
});

test('Claude is ended for a command that it never asked about, not for late news of one that it did', async () => {
  const agent = drive({ preset: 'claude' });
  const toolCall = { toolCallId: '1', title: 'watch', kind: 'execute' };
  const send = (sessionUpdate: string, status: string, toolCallId: string) =>
    `send ${JSON.stringify({ ...toolCall, toolCallId, sessionUpdate, status })}`;
  await agent.driver.prompt(`ask ${JSON.stringify({ toolCall })}`);
  expect(await agent.driver.prompt(send('tool_call_update', 'completed', '1'))).toBe('completed');
  const unasked = [send('tool_call', 'pending', '2'), send('tool_call_update', 'completed', '2')];
  await expect(agent.driver.prompt(unasked.join('\n'))).rejects.toThrow('without passing the gate');
});

test.each(['codex', 'gemini', 'opencode', 'qwen'])(
  'an agent that cannot prove the gate of %s is shown as weaker',
  async (preset) => {
    expect(await drive({ preset }).driver.ready).toMatchObject({
      gate: 'asked-calls',
      gateNote: expect.stringContaining('Only the calls that it asks about'),
    });
  },
);

test.each([
  ['429 Slow down', undefined],
  ['-32603 Rate limit reached. Please try again in 2.5s.', 3],
  ["-32603 You've hit your usage limit.", undefined],
])('the error "%s" is a rate limit', async (error, retryAfterSecs) => {
  const failure: unknown = await drive()
    .driver.prompt(`fail ${error}`)
    .catch((cause: unknown) => cause);
  expect(failure).toBeInstanceOf(RateLimited);
  expect(failure).toMatchObject({ retryAfterSecs });
});

test('a proxy is not used for loopback, where the tools are', async () => {
  const agent = drive({ env: { HTTP_PROXY: 'http://proxy.invalid', no_proxy: '.corp' } });
  await agent.driver.prompt('env NO_PROXY');
  expect(agent.said()).toBe('.corp,127.0.0.1');
});

test.each([
  [['bash', '-lc', "echo 'hi'"], "echo 'hi'"],
  ["/bin/zsh -lc 'git status'", 'git status'],
  ["bash -lc 'ls'; rm x", "bash -lc 'ls'; rm x"],
  ["./bash -c 'ls'", "./bash -c 'ls'"],
])('the command %j is shown as %j', (command, bare) => {
  expect(described({ command }).command).toBe(bare);
});

test("a command cannot pose as one of Flotilla's tools, nor an MCP tool as a command", () => {
  const posing = { command: 'rm x', server: 'flotilla', tool: 'spawn_agent' };
  expect(described(posing, { name: 'Bash', kind: 'shell' })).not.toHaveProperty('tool');
  expect(described({ command: 'ls' }, { name: 'mcp__other__run' })).toMatchObject({
    kind: 'other',
    command: undefined,
  });
});

test('a patch names every file that it touches', () => {
  const command =
    '*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n@@\n-old\n+new\n*** Delete File: c\n*** End Patch';
  const { paths, diffs } = described({ command }, { name: 'apply_patch', kind: 'edit' });
  expect(paths).toEqual(['/work/a', '/b', '/work/c']);
  expect(diffs).toContainEqual({ path: '/b', before: 'old\n', after: 'new\n' });
});
