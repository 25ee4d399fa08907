import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { spawn } from '../sessions/family.ts';
import { launchApp, temporaryHome } from '../support/desktop.ts';
import { DialIn } from '../support/dial-in.ts';
import { expectText, screenOf } from './screen.ts';
import { sharedApp } from './shared-app.ts';

const { app, agents, inProject } = sharedApp(
  { 'greeting.txt': 'Helo' },
  {
    planner: {},
    builder: {},
    careful: { approval: 'ask' },
    frail: { silenceTimeoutSecs: 10, recovery: { backoffSecs: [60] } },
    thrifty: { limits: { calls: 1 } },
  },
);
const { link, button, region, dialog, open, openPane, expectState, expectAccessible } = screenOf(
  () => app.page,
);

const start = (name: string, steps: string[], more: object = {}) =>
  app.api<SessionView>('/sessions', { agent: name, prompt: steps.join('\n'), ...more });
const newest = async (name: string) =>
  (await app.api<{ items: SessionView[] }>('/sessions')).items.find((one) => one.agent === name);

async function show({ id }: SessionView) {
  await open('Sessions');
  await app.page.locator(`#session-${id}`).click();
}

describe('the Inbox', () => {
  const item = (name: string) => app.page.getByRole('article', { name });

  it('allows once, for a tree and always, denies with a note, and outlives a reload', async () => {
    await open('Inbox');
    await expectText(app.page.getByRole('main'), 'Nothing waits for you.');
    await expectAccessible();
    const twice = (command: string) => [`shell ${command}`, `shell ${command}`];
    const session = await start('careful', [
      'write once.txt Ahoy',
      ...twice('echo x >> tree.txt'),
      ...twice('echo x >> always.txt'),
      'shell touch never.txt',
    ]);
    await expectText(item('once.txt'), '+ Ahoy');
    await app.page.reload();
    await expectText(item('once.txt'), 'With no answer in');
    await expectText(link('Screens', 'Inbox'), '1');
    expect(existsSync(inProject('once.txt'))).toBe(false);
    await button('Allow once').click();
    await button('Allow for this tree', item('tree.txt')).click();
    await button('Always allow', item('always.txt')).click();

    await item('never.txt').getByLabel('Note for a denial').fill('Leave that file');
    await expectText(region('Always allowed'), 'Run echo x >> always.txt');
    await expectAccessible();
    await app.page.keyboard.press('Enter');
    await button('Revoke Run echo x >> always.txt').click();
    await region('Always allowed').waitFor({ state: 'detached' });

    await show(session);
    await expectState('Completed');
    await expectText(app.page.getByRole('note'), 'with this note: Leave that file');
    expect(readFileSync(inProject('tree.txt'), 'utf8')).toBe('x\nx\n');
    expect(readFileSync(inProject('always.txt'), 'utf8')).toBe('x\nx\n');
    expect(existsSync(inProject('never.txt'))).toBe(false);
  });

  it("raises a child's rights, and asks about a limit in its own words", async () => {
    await open('Inbox');
    await start('thrifty', ['read greeting.txt', 'write more.txt 1']);
    await start('careful', [
      spawn('builder', 'shell touch first\nshell touch second', { thread: 'parent' }),
    ]);
    await expectText(item('touch first'), 'Its parent holds builder to ask');
    await expectText(item('limit of 1 tool calls'), 'Cancel the tree');
    await expectAccessible();

    await button('Raise to full').click();
    await expect.poll(() => existsSync(inProject('second'))).toBe(true);
    await item('limit').getByRole('link').click();
    await expectText(region('Held call'), 'Held by a limit');
    await expectAccessible();
    expect(existsSync(inProject('more.txt'))).toBe(false);
    await button('Allow 1 more').click();
    await expect.poll(() => existsSync(inProject('more.txt'))).toBe(true);
  });
});

describe('a tree', () => {
  it('is stepped into and over, and its worktree is merged and removed', async () => {
    const steps = [
      spawn('builder', 'say Looked'),
      spawn('builder', 'write greeting.txt Hello'),
      'write plan.txt Done',
    ];
    await show(await start('planner', steps, { paused: true }));
    await expectText(region('Held call'), 'Delegate to builder');
    await expectText(region('Held call'), 'say Looked');
    await expectAccessible();
    await button('Step over').click();
    await expectText(region('Held call'), 'write greeting.txt Hello');
    await button('Step into').click();

    const tree = await openPane('Tree');
    await tree.getByRole('link', { name: /Paused Write greeting/ }).click();
    await expectText(region('Held call'), '+ Hello');
    await expectAccessible();
    await app.page.getByLabel('Pause and Resume act on').selectOption('This session');
    await button('Resume').click();
    await expectState('Completed');
    await expect.poll(() => newest('planner')).toMatchObject({ state: 'paused', calls: 2 });

    const changes = await openPane('Changes');
    await expectText(changes, '+ Hello');
    await button('Remove worktree').click();
    await expectText(changes.getByRole('alert'), 'not merged');
    await expectAccessible();
    expect(readFileSync(inProject('greeting.txt'), 'utf8')).toBe('Helo');
    await button('Merge').click();
    await expectText(changes, 'Merged 1 file');
    expect(readFileSync(inProject('greeting.txt'), 'utf8')).toBe('Hello');

    const { branch = '', cwd } = (await newest('builder'))!;
    await app.page.getByRole('link', { name: 'Worktrees' }).click();
    await button(branch).click();
    await expectText(region('Worktrees'), 'All of this is merged');
    await expectAccessible();
    await button('Remove worktree').click();
    await expectText(region('Worktrees'), 'Removed the worktree.');
    expect(existsSync(cwd)).toBe(false);
  }, 180_000);

  it('shows a member that dialled in as still running, and is cancelled whole', async () => {
    const identity = { name: 'outsider', namespace: 'local', type: 'worker' };
    const { key } = await app.api<{ key: string }>('/keys', identity);
    using _outsider = await DialIn.register(app.url, { ...identity, key });
    await show(await start('planner', [spawn('outsider', 'Index the docs')]));
    const tree = await openPane('Tree');
    await expectText(tree, 'No gate can hold it.');
    await button('Pause').click();
    await expectText(tree, 'Still running');
    await expectText(region('Session'), 'Still running below it: outsider.');
    await expectState('Pausing');
    await expectAccessible();

    await button('Cancel tree').click();
    await expectState('Cancelled');
    await expect.poll(() => tree.getByRole('listitem').count()).toBe(1);
  });
});

it('stops at a breakpoint, says which, and denies a call that only a pause holds', async () => {
  const steps = ['think-until go', 'shell touch kept', 'shell rm kept'];
  await show(await start('builder', steps));
  const pane = await openPane('Breakpoints');
  await button('New breakpoint').click();
  await dialog().getByLabel('Kind of call').selectOption('Commands');
  await dialog().getByLabel('Command', { exact: true }).fill('rm *');
  await expectAccessible();
  await button('Add breakpoint').click();
  await expectText(pane, 'This session');
  writeFileSync(inProject('go'), '');

  await expectText(region('Held call'), 'Hit a breakpoint: Commands with “rm *”');
  await expectText(pane, 'Stopped here');
  await expectAccessible();
  await button('Remove Commands with “rm *”').click();
  await app.page.getByLabel('Note for a denial').fill('Keep it');
  await button('Deny').click();
  await expectState('Completed');
  await expectText(app.page.getByRole('note'), 'Keep it');
  expect(existsSync(inProject('kept'))).toBe(true);
});

it.for([
  ['crash', 'Recovering', 'Flotilla is starting it again'],
  ['fail -32603 429 rate limit exceeded', 'Rate limited', 'It tries again by itself in'],
  ['think-until never', 'Stalled', 'silent for a long time'],
] as const)('says in words what follows "%s"', async ([step, state, words]) => {
  await show(await start('frail', [step]));
  await expectState(state);
  await expectText(region('Session'), words);
});

it('cancels all only when that is confirmed', async () => {
  await show(await start('builder', ['think-until never']));
  await button('Cancel all…').click();
  await button('Keep working').click();
  await expectState('Running');
  await button('Cancel all…').click();
  await button('Cancel all').click();
  await expectState('Cancelled');
});

it('resumes a session that a quit interrupted', async () => {
  using home = temporaryHome();
  const options = { home, desktop: app.desktop, agents };
  await using first = await launchApp(options);
  const request = { agent: 'builder', prompt: 'write late.txt 1', paused: true };
  const { id } = await first.api<SessionView>('/sessions', request);
  await expect.poll(() => first.api(`/sessions/${id}`)).toHaveProperty('held.length', 1);
  await first[Symbol.asyncDispose]();

  await using second = await launchApp(options);
  const screen = screenOf(() => second.page);
  await screen.open('Inbox');
  await screen.button('Dismiss').waitFor();
  await second.page.getByRole('article').getByRole('link').click();
  await screen.expectState('Interrupted');
  await screen.expectAccessible();
  await screen.button('Resume').click();
  await screen.expectState('Completed');
});
