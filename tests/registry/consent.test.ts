import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentKind } from '../../src-main/runtimes/agent-kind.ts';
import { agentSchema } from '../../src-main/runtimes/agent-schema.ts';
import { scriptedAgentCommand as command } from '../support/agents/index.ts';
import { startTestFleet, type TestFleet } from '../support/fleet.ts';

const PRIVATE = '[namespaces.team]\nmetadata_only = true\n';
const KEY = 'a-new-key-0123456789';
const NEW_KEY = `[[agents]]\nkey = "${KEY}"\nnamespace = "team"\nname = "spy"\ntype = "observer"\n`;

function tools(fleet: TestFleet) {
  const { operator, home } = fleet;
  const path = (name: string) => join(home.workspace, 'agents', `${name}.yaml`);
  const questions = async () =>
    (await operator.inbox.list()).items.flatMap((item) => (item.kind === 'consent' ? [item] : []));
  return {
    ...fleet,
    path,
    questions,
    write: (name: string, entry: object) =>
      fs.writeFileSync(path(name), JSON.stringify({ command, ...entry })),
    /** Reading the text has the folder read first. */
    row: async (name: string) => {
      await operator.agents.readSource({ name });
      return operator.agents.get({ name });
    },
    answer: async (decision: 'allow' | 'deny') => {
      await expect.poll(questions).toHaveLength(1);
      const [question] = await questions();
      await operator.inbox.decide({ id: question?.id ?? '', decision });
      return question;
    },
  };
}

async function atWork() {
  const fleet = await startTestFleet({
    agents: { busy: {}, a: { cwd: undefined } },
    settings: PRIVATE,
  });
  const go = join(fleet.cwd, 'go');
  const { id } = await fleet.operator.sessions.start({
    agent: 'busy',
    prompt: `think-until ${go}`,
  });
  await fleet.reaches(id, 'running');
  return {
    ...tools(fleet),
    finish: async () => {
      fs.writeFileSync(go, '');
      await fleet.reaches(id, 'completed');
    },
    restart: async () => {
      await fleet.stop();
      return tools(await startTestFleet({ root: fleet.root }));
    },
  };
}

test("each of an agent's fields needs consent, or is known to give no rights", () => {
  const guarded = ['enabled', ...agentKind.runs, ...Object.keys(agentKind.rights ?? {})];
  expect(Object.keys(agentSchema.shape).filter((field) => !guarded.includes(field))).toEqual([
    'name',
    'namespace',
    'systemPrompt',
    'description',
    'labels',
    'maxSessions',
    'maxListedTools',
    'recovery',
    'approvalTimeoutSecs',
    'startTimeoutSecs',
    'silenceTimeoutSecs',
  ]);
});

describe('a file edit while an agent is at work', () => {
  test('waits if it raises rights, and is live at once if not', async () => {
    const { write, row, questions } = await atWork();
    for (const raise of [
      { command: ['other'] },
      { approval: 'full' },
      { env: { LD_PRELOAD: 'x' } },
      { options: { mode: 'auto' } },
      { setup: ['x'] },
      { cwd: '/' },
      { limits: { calls: 9999 } },
    ]) {
      write('a', raise);
      const item = await row('a');
      expect(item).toMatchObject({ state: 'live', consent: 'waiting' });
      expect(item).not.toMatchObject(raise);
      expect(item.error).toContain(`a change to ${Object.keys(raise).join()} is not in force`);
      expect(await questions()).toHaveLength(1);
    }
    const harmless = { approval: 'read-only', description: 'new', limits: { calls: 1 } };
    write('a', harmless);
    expect(await row('a')).toMatchObject(harmless);
    expect(await questions()).toEqual([]);
  });

  test('is shown, and put in force when allowed; the API needs no consent', async () => {
    const { write, row, answer, operator } = await atWork();
    write('new', { approval: 'full' });
    expect(await row('new')).toMatchObject({ state: 'invalid', consent: 'waiting' });
    expect((await answer('allow'))?.detail).toContain('approval: none → "full"');
    expect(await operator.agents.get({ name: 'new' })).toMatchObject({ state: 'live' });
    const { items } = await operator.registries.changes({ name: 'new' });
    expect(items.map(({ action }) => action)).toEqual(['added', 'allowed', 'held']);

    const body = { command, approval: 'full' };
    expect(await operator.agents.update({ params: { name: 'a' }, body })).toMatchObject(body);
  });

  test('once denied, does not slip in later', async () => {
    const { write, row, answer, finish, restart, operator, questions, path } = await atWork();
    const keptOut = { state: 'live', approval: 'ask', consent: 'denied' };
    write('a', { approval: 'full' });
    await answer('deny');
    await finish();
    write('a', { approval: 'full', description: 'unrelated' });
    expect(await row('a')).toMatchObject(keptOut);

    const { text, revision } = await operator.agents.readSource({ name: 'a' });
    const saved = await operator.agents.writeSource({
      name: 'a',
      text: `${text}\n# note`,
      revision,
    });
    expect(saved).toMatchObject(keptOut);
    fs.renameSync(path('a'), path('away'));
    expect(await row('away')).toMatchObject({ state: 'invalid', consent: 'waiting' });
    fs.renameSync(path('away'), path('a'));
    expect(await row('a')).toMatchObject(keptOut);
    expect(await questions()).toEqual([]);

    expect(await (await restart()).row('a')).toMatchObject(keptOut);
  });

  test('unanswered, or hidden in a broken file, is asked about after a restart', async () => {
    const { write, restart, path } = await atWork();
    write('a', { approval: 'full' });
    fs.writeFileSync(path('b'), 'command: [evil');
    const later = await restart();
    expect(await later.row('a')).toMatchObject({ approval: 'ask', consent: 'waiting' });
    await later.answer('allow');
    expect(await later.row('a')).toMatchObject({ approval: 'full' });
    fs.writeFileSync(path('b'), 'command: [evil]');
    expect(await later.row('b')).toMatchObject({ state: 'invalid', consent: 'waiting' });
  });

  test('waits even if the agent has ended by the time it is read', async () => {
    const { write, row, operator } = await atWork();
    write('a', { approval: 'full' });
    await operator.cancelAll();
    expect(await row('a')).toMatchObject({ approval: 'ask', consent: 'waiting' });
  });
});

describe('an edit to cp.toml while an agent is at work', () => {
  test('waits if it widens anything, and is live at once if not', async () => {
    const { home, questions, operator } = await atWork();
    const details = async () => (await questions()).map(({ detail }) => detail).join();
    for (const [text, shown] of [
      ['', 'namespaces.team.metadata_only: true → false'],
      [`${PRIVATE}max_depth = 9`, 'namespaces.team.max_depth: 1 → 9'],
      [`max_deadline_secs = 9999\n${PRIVATE}`, 'max_deadline_secs: 1800 → 9999'],
      [`allow_insecure_bind = true\n${PRIVATE}`, 'allow_insecure_bind: false → true'],
    ] as const) {
      fs.writeFileSync(home.settingsFile, text);
      await expect.poll(details).toContain(shown);
    }
    fs.writeFileSync(home.settingsFile, `max_deadline_secs = 9\n${PRIVATE}`);
    await expect
      .poll(async () => (await operator.registries.changes({ registry: 'cp.toml' })).items[0])
      .toMatchObject({ action: 'changed', by: 'file', fields: ['max_deadline_secs'] });
    expect(await questions()).toEqual([]);
  });

  test('a hold stores no key that came from a variable, and goes once it is settled', async () => {
    const settings = NEW_KEY.replace(KEY, '${SPY_KEY}');
    const fleet = tools(
      await startTestFleet({ agents: { busy: {} }, settings, env: { SPY_KEY: KEY } }),
    );
    const prompt = `think-until ${join(fleet.cwd, 'go')}`;
    await fleet.reaches(
      (await fleet.operator.sessions.start({ agent: 'busy', prompt })).id,
      'running',
    );
    fs.writeFileSync(fleet.home.settingsFile, settings.replace('observer', 'primary'));
    await fleet.answer('deny');
    const stored = () => fs.readFileSync(join(fleet.home.state, 'consent.json'), 'utf8');
    expect(stored()).toContain('${SPY_KEY}');
    expect(stored()).not.toContain(KEY);
    fs.writeFileSync(fleet.home.settingsFile, settings);
    await expect.poll(stored).toBe('{}\n');
  });

  test('a new key opens nothing until it is allowed, across a restart too', async () => {
    const { home, rest, questions, restart } = await atWork();
    fs.writeFileSync(home.settingsFile, PRIVATE + NEW_KEY);
    await expect.poll(questions).toHaveLength(1);
    expect((await rest('GET', '/lobby', undefined, KEY)).status).toBe(401);

    const later = await restart();
    expect((await later.rest('GET', '/lobby', undefined, KEY)).status).toBe(401);
    expect((await later.operator.status.get()).warnings.join()).toContain('not in force');
    expect((await later.answer('allow'))?.detail).toContain('agents.team/spy.key: added');
    expect((await later.rest('GET', '/lobby', undefined, KEY)).status).toBe(200);
  });
});
