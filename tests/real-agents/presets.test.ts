import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { script } from '../support/scripted-model.ts';
import { useRealFleet } from './sessions.ts';

const start = useRealFleet({
  codex: { preset: 'codex', approval: 'full' },
  'codex-plain': { preset: 'codex', env: { CODEX_CONFIG: '{"model":"gpt-5.5"}' } },
  gemini: { preset: 'gemini', approval: 'full' },
  opencode: { preset: 'opencode', approval: 'full' },
  'opencode-pure': { preset: 'opencode', env: { OPENCODE_PURE: '1' } },
  qwen: { preset: 'qwen' },
});

test('Codex with plain tools passes a harmless command, asks about the rest, and its settings stay as they were', async () => {
  const steps = script(
    { shell: 'ls' },
    { shell: 'touch denied' },
    { write: 'allowed', text: 'yes' },
  );
  let settings = '';
  const settingsBeside = (cwd: string) => readFileSync(join(cwd, '../.codex/config.toml'), 'utf8');
  const session = await start('codex-plain', (cwd) => ((settings = settingsBeside(cwd)), steps), {
    paused: false,
  });
  const decide = async (call: object, decision: string) => {
    const { held } = await session.reaches({ state: 'waiting', calls: 1, held: [{ call }] });
    await session.fleet.api('POST', `/inbox/${held[0]!.id}`, { decision });
  };
  await decide({ command: 'touch denied' }, 'deny');
  await decide({ kind: 'edit', paths: [join(session.cwd, 'allowed')] }, 'allow');
  await session.reaches({ state: 'completed', calls: 2 });
  expect(session.files()).toEqual(['allowed']);
  expect(settingsBeside(session.cwd)).toBe(settings);
});

test.each(['codex', 'gemini', 'opencode'])(
  "%s takes one step for each of a reply's calls",
  async (agent) => {
    const session = await start(agent, () => script([{ shell: 'touch a' }, { shell: 'touch b' }]));
    await session.reaches({ state: 'paused', held: expect.arrayContaining([expect.anything()]) });
    await session.control('step');
    await session.reaches({ state: 'paused', calls: 1, held: [expect.anything()] });
    expect(session.files()).toHaveLength(1);
    await session.control('step');
    await session.reaches({ state: 'completed', calls: 2 });
    expect(session.files()).toEqual(['a', 'b']);
  },
);

test("Codex's usage limit is waited out", async () => {
  const error = { type: 'usage_limit_reached', message: 'The usage limit has been reached' };
  const session = await start('codex', () => script({ status: 429, error }), { paused: false });
  await session.reaches({ live: true, waitsFor: 'rate-limit' });
});

test('OpenCode without plugins is shown at the weaker level', async () => {
  const session = await start('opencode-pure', () => 'Hello');
  await session.reaches({ gate: 'asked-calls', gateNote: expect.stringContaining('did not load') });
});

test('Qwen with hooks forced on is shown at the weaker level', async () => {
  const session = await start('qwen', (cwd) => {
    mkdirSync(join(cwd, '.qwen'));
    writeFileSync(join(cwd, '.qwen/settings.json'), '{"disableAllHooks":false}');
    return 'Hello';
  });
  await session.reaches({
    gate: 'asked-calls',
    gateNote: expect.stringContaining('disableAllHooks'),
  });
});
