import { resolve } from 'node:path';
import type { PermissionOption, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { expect, test, vi } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import { Gate } from '../../src-main/gate/gate.ts';
import { reachOf } from '../../src-main/gate/reach.ts';
import { describeCall } from '../../src-main/runtimes/acp/describe-call.ts';
import { Reporter } from '../../src-main/runtimes/acp/reporter.ts';

const CWD = '/project';
const ONCE: PermissionOption[] = [{ optionId: 'once', name: 'Allow', kind: 'allow_once' }];
const shell = (command: string) =>
  ({ toolCallId: 'same', title: command, kind: 'execute', rawInput: { command } }) as const;

/** A reporter in front of a paused gate. */
function setUp() {
  const gate = new Gate(systemClock, { clears: () => true, passed: vi.fn(), changed: vi.fn() });
  gate.pause();
  const { signal } = new AbortController();
  const reporter = new Reporter(
    {
      ask: (call) => gate.ask({ delegation: 'turn', call, needsApproval: false }),
      report: vi.fn(),
      lost: vi.fn(),
    },
    CWD,
    {},
    signal,
  );
  const ask = (toolCall: ToolCallUpdate, options = ONCE) =>
    reporter.asked({ sessionId: 's', toolCall, options }, signal);
  const nextHeld = async () => {
    await expect.poll(() => gate.holds.length).toBe(1);
    const { call } = gate.holds[0]!;
    gate.step();
    return call;
  };
  return { gate, reporter, ask, nextHeld };
}

test('calls that share an id at once take a step each', async () => {
  const { gate, ask } = setUp();
  const held = () => gate.holds.map(({ call }) => call.command);
  const [first] = [ask(shell('touch a')), ask(shell('touch b'))];
  await expect.poll(held).toEqual(['touch a', 'touch b']);
  gate.step();
  await first;
  expect(held()).toEqual(['touch b']);
});

test.each(['asked', 'announced', 'both'])(
  'a call inherits nothing from one that was %s under the same id',
  async (how) => {
    const { reporter, ask, nextHeld } = setUp();
    if (how !== 'asked') reporter.updated({ sessionUpdate: 'tool_call', ...shell('ls') });
    if (how !== 'announced') await Promise.all([ask(shell('ls')), nextHeld()]);

    const next = { toolCallId: 'same', title: 'Drop the table' };
    if (how !== 'asked') reporter.updated({ sessionUpdate: 'tool_call', ...next });
    void ask(how === 'asked' ? next : { toolCallId: 'same' });
    const { title, kind, command } = await nextHeld();
    expect([title, kind, command]).toEqual(['Drop the table', 'other', undefined]);
  },
);

test('an id that comes again in a later turn names another call', async () => {
  const { reporter, ask, nextHeld } = setUp();
  const turn = async () => {
    reporter.calls.turnStarted();
    const [call] = await Promise.all([nextHeld(), ask(shell('ls'))]);
    reporter.calls.turnEnded('completed');
    return call.id;
  };
  expect(await turn()).not.toBe(await turn());
});

test('nobody is asked about a call that cannot be allowed once', async () => {
  const always: PermissionOption[] = [{ optionId: 'a', name: 'Always', kind: 'allow_always' }];
  expect(await setUp().ask(shell('ls'), always)).toEqual({ outcome: { outcome: 'cancelled' } });
});

test('arguments that are given apart belong to the command', () => {
  const rawInput = { command: 'find', args: ['.', '-name', '*.ts', '-delete'] };
  const call = describeCall(undefined, { ...shell('find'), rawInput }, { cwd: CWD });
  expect(call.command).toBe("find . -name '*.ts' -delete");
});

test.each([
  ['execute', { command: 'cat key', cwd: '/elsewhere' }],
  ['move', { path: 'a', destination: '/elsewhere/a' }],
] as const)('%s with %o reaches outside the folder', (kind, rawInput) => {
  const call = describeCall(undefined, { toolCallId: 'a', kind, rawInput }, { cwd: CWD });
  expect(reachOf(call, (path) => resolve(CWD, path), []).inside).toBe(false);
});
