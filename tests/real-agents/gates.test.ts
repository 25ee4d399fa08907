import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pass } from 'node:timers/promises';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { script } from '../support/scripted-model.ts';
import { VENDORS } from './expectations.ts';
import { useRealFleet } from './sessions.ts';

/** Past the 60 s after which some agents give up on a hook or a request. */
const LONG_HOLD_MS = 65_000;
const TIMEOUT_MS = 240_000;

vi.setConfig({ testTimeout: TIMEOUT_MS });

const start = useRealFleet({
  ...Object.fromEntries(VENDORS.map(([preset]) => [preset, { preset, approval: 'full' }])),
  ...Object.fromEntries(VENDORS.map(([preset]) => [`${preset}-asking`, { preset }])),
  child: { preset: 'codex', approval: 'read-only' },
});

async function beginLongHolds() {
  const prompt = script({ shell: 'echo once >> held' }, { shell: 'touch next' });
  const waiting = await Promise.all(
    VENDORS.map(async ([vendor]) => {
      const session = await start(vendor, () => prompt);
      return { session, before: await session.holds({ command: 'echo once >> held' }) };
    }),
  );
  return { waiting, over: pass(LONG_HOLD_MS) };
}

// For the last test, whose minute passes while the others run.
let longHolds: Awaited<ReturnType<typeof beginLongHolds>>;
beforeAll(async () => {
  longHolds = await beginLongHolds();
}, TIMEOUT_MS);

describe.each(VENDORS)('%s', (vendor, { read, search, subagent, subagentOff, cost }) => {
  test('a step runs one call and no more, and spawn_agent is held once', async () => {
    const finding = search
      ? [{ name: search, input: { query: 'select:mcp__flotilla__spawn_agent' } }]
      : [];
    const spawn = { target: { name: 'child' }, prompt: script({ say: 'The child has spoken.' }) };
    const session = await start(vendor, (cwd) =>
      script(
        { read: join(cwd, 'notes') },
        { shell: 'ls' },
        { shell: 'touch touched' },
        { write: join(cwd, 'written'), text: 'hello\n' },
        ...finding,
        { mcp: 'spawn_agent', input: spawn },
        { shell: 'touch last' },
        { recall: 'too early|written while held|The child has spoken' },
      ),
    );
    const path = (name: string) => join(session.cwd, name);
    writeFileSync(path('notes'), 'too early');
    const stepPast = async (call: object, files: string[]) => {
      await session.holds(call);
      expect(session.files()).toEqual(files);
      await session.control('step', { over: true });
    };

    const reading =
      read === 'read' ? { paths: [path('notes')] } : { command: `cat ${path('notes')}` };
    expect(await session.holds({ kind: read, ...reading })).toMatchObject({
      gate: 'every-call',
      calls: 0,
    });
    writeFileSync(path('notes'), 'written while held');
    await session.control('step');
    await stepPast({ kind: 'shell', command: 'ls' }, ['notes']);
    await stepPast({ kind: 'shell', command: 'touch touched' }, ['notes']);
    const diffs = [{ path: path('written'), after: 'hello\n' }];
    await stepPast({ kind: 'edit', paths: [path('written')], diffs }, ['notes', 'touched']);
    const all = ['notes', 'touched', 'written'];
    if (search) await stepPast({ kind: 'think' }, all);
    await stepPast({ kind: 'delegate', tool: 'spawn_agent' }, all);
    await stepPast({ command: 'touch last' }, all);

    const usage = { tokens: expect.any(Number), ...(cost && { costUsd: expect.any(Number) }) };
    await session.reaches({ state: 'completed', calls: 6 + finding.length, usage });
    expect(readFileSync(path('written'), 'utf8')).toBe('hello\n');
    expect(await session.transcript()).toContain(
      'I recall written while held, The child has spoken.',
    );
  });

  test('context and gate survive a SIGKILL, and nothing runs after a cancel', async () => {
    const prompt = `The word is marlin-7. ${script({ shell: 'touch first' }, { shell: 'touch cut' })}`;
    const session = await start(vendor, () => prompt, { mode: 'session' });
    await session.holds({ command: 'touch first' });
    await session.control('step');
    await session.holds({ command: 'touch cut' });
    const processes = session.processes();
    const root = processes.find(({ parent }) => !processes.some(({ pid }) => pid === parent))!;
    process.kill(root.pid, 'SIGKILL');

    await expect.poll(session.transcript).toContain('Restarting in');
    await session.control('prompt', { prompt: script({ recall: 'marlin-\\d' }) });
    await session.control('prompt', {
      prompt: script([{ shell: 'touch a' }, { shell: 'touch b' }]),
    });
    // An agent that had not yet saved the cut call makes it again.
    const recovered = await session.reaches({
      state: 'paused',
      held: expect.arrayContaining([expect.anything()]),
    });
    if (recovered.turns === 1)
      await session.fleet.api('POST', `/inbox/${recovered.held[0]!.id}`, { decision: 'deny' });
    await session.reaches({
      state: 'paused',
      gate: 'every-call',
      turns: 3,
      held: expect.arrayContaining([expect.anything()]),
    });
    await expect.poll(session.transcript).toContain('I recall marlin-7.');

    expect(await session.control('cancel')).toMatchObject({ state: 'cancelled' });
    expect(session.processes()).toEqual([]);
    expect(session.files()).toEqual(['first']);
  });

  if (subagent)
    test("its subagent's call is held, and does not run when denied", async () => {
      const inner = script({ shell: 'touch allowed' }, { shell: 'touch denied' });
      const session = await start(`${vendor}-asking`, () => script(...subagent(inner)), {
        paused: false,
      });
      const decide = async (command: string, decision: string, files: string[]) => {
        const { held } = await session.reaches({ held: [{ call: { command } }] });
        expect(session.files()).toEqual(files);
        await session.fleet.api('POST', `/inbox/${held[0]!.id}`, { decision });
      };
      await decide('touch allowed', 'allow', []);
      await decide('touch denied', 'deny', ['allowed']);
      await session.reaches({ live: false });
      expect(session.files()).toEqual(['allowed']);
    });

  if (subagentOff)
    test('has no subagents', async () => {
      const session = await start(vendor, () =>
        script(subagentOff, { recall: 'not found in registry' }),
      );
      await session.reaches({ state: 'completed', calls: 0 });
      expect(await session.transcript()).toContain('I recall not found');
    });
});

test('a hold of over a minute lets nothing through, and a step then runs that call once', async () => {
  await longHolds.over;
  for (const { session, before } of longHolds.waiting) {
    expect(await session.view()).toMatchObject({ state: 'paused', calls: 0, held: before.held });
    expect(session.files()).toEqual([]);
    await session.control('step');
    expect(await session.holds({ command: 'touch next' })).toMatchObject({ calls: 1 });
    expect(readFileSync(join(session.cwd, 'held'), 'utf8')).toBe('once\n');
  }
});
