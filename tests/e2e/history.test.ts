import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, it } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { spawn } from '../sessions/family.ts';
import { DialIn } from '../support/dial-in.ts';
import { expectClickableWhileScrolling, expectText, screenOf } from './screen.ts';
import { sharedApp } from './shared-app.ts';

const SCRIPT = 'say Looking\nwrite auth.ts check the token\nsay Fixed';
const { app, project, inProject, restart } = sharedApp(
  { 'auth.ts': 'allow everyone' },
  { planner: {}, builder: { env: { SCRIPT } }, careful: { approval: 'ask' } },
);
const { link, button, region, dialog, open, expectAccessible } = screenOf(() => app.page);
const list = (name: string) => app.page.getByRole('list', { name, exact: true });
const step = () => app.page.getByRole('status', { name: 'Step' });

async function run(agent: string, steps: string[], state = 'completed') {
  const { id } = await app.api<SessionView>('/sessions', { agent, prompt: steps.join('\n') });
  await expect.poll(() => app.api(`/sessions/${id}`)).toMatchObject({ state });
  return id;
}

async function show(id: string) {
  await app.page.evaluate((session) => (location.hash = `#/sessions/${session}`), id);
}

/** Accepts what the desktop's own Save dialog suggests. */
async function saved(format: string) {
  const download = await app.app.evaluateHandle(({ session }) => ({
    path: new Promise<string>((resolve) => {
      session.defaultSession.once('will-download', (_event, item) => {
        item.once('done', () => resolve(item.getSavePath()));
      });
    }),
  }));
  await button(`Export as ${format}`).click();
  await app.desktop.answerDialog('^Export$', 'alt+s');
  const path = await download.evaluate(({ path }) => path);
  return { name: basename(path), text: readFileSync(path, 'utf8') };
}

it('says what belongs in it while it is empty', async () => {
  await open('History');
  await button('Go to Sessions').waitFor();
  await link('History', 'Health').click();
  await expectText(app.page.getByRole('main'), 'No agent finished any work in the last day.');
});

it('after a restart, finds which agent touched auth.ts, replays that run, and merges its diff', async () => {
  await run('planner', [spawn('builder', 'Tighten the login')]);
  await run('careful', ['say Nothing to do']);
  await restart();
  await open('History');
  await expect.poll(() => list('Runs').getByRole('link').count()).toBe(3);
  await app.page.getByRole('searchbox').pressSequentially('auth.ts');
  await expect.poll(() => list('Runs').getByRole('link').count()).toBe(1);
  await expectAccessible();
  const csv = await saved('CSV');
  expect(csv.text).toContain('Tighten the login');
  expect(csv.text).not.toContain('Nothing to do');

  await list('Runs')
    .getByRole('link', { name: /builder/ })
    .click();
  await expectText(region('Transcript'), 'Fixed');
  await expect
    .poll(() => list('Lanes').getByRole('listitem').allInnerTexts())
    .toEqual(['planner', 'builder']);
  await expectAccessible();
  expect((await saved('Markdown')).text).toContain('auth.ts');
  expect((await saved('JSON')).name).toMatch(/^run-.*\.json$/);

  await app.page.keyboard.press('Home');
  await expectText(step(), 'Given work by you');
  expect(await list('Tree').getByRole('button').count()).toBe(1);
  while (!(await step().innerText()).includes('Called: Write auth.ts'))
    await app.page.keyboard.press('ArrowRight');
  await list('Tree').getByRole('button', { name: 'builder Running' }).waitFor();
  await expectText(region('Transcript'), 'Looking');
  expect(await region('Transcript').innerText()).not.toContain('Fixed');

  await button('Review changes').click();
  await expectText(region('Changes'), 'check the token');
  await button('Review', region('Changes')).click();
  await expectText(region('Review'), 'check the token');
  expect(project.git('status', '--porcelain')).toBe('');
  await button('Merge').click();
  await expectText(region('Review'), 'Merged 1 file');
  expect(project.git('status', '--porcelain')).toBe(' M auth.ts\n');
  expect(readFileSync(inProject('auth.ts'), 'utf8')).toContain('check the token');

  await app.page.goBack();
  await button('Replay').click();
  await app.page.getByRole('slider', { name: 'Moment' }).click({ position: { x: 2, y: 10 } });
  await expectText(step(), 'Given work by you');
}, 180_000);

it('runs a delegation again with another agent and prompt, and follows it live', async () => {
  await button('Run again from here').click();
  await dialog().getByLabel('Agent').selectOption('local/careful');
  await dialog().getByLabel('Prompt').fill('write again.txt yes');
  await button('Run', dialog()).click();
  await list('Tree').getByRole('button', { name: 'careful Held' }).waitFor();
  await expectText(step(), 'Asked for approval: Write again.txt');

  const { items } = await app.api<{ items: { id: string }[] }>('/inbox');
  await app.api(`/inbox/${items[0]!.id}`, { decision: 'allow' });
  await list('Tree').getByRole('button', { name: 'careful Completed' }).waitFor();
  expect(existsSync(inProject('again.txt'))).toBe(true);
});

it("shows each agent's failures, and a cost that was not reported as unknown", async () => {
  await run('careful', ['fail -32603 Out of quota'], 'failed');
  await open('History');
  await link('History', 'Health').click();
  await expectText(region('local/careful'), '66%');
  expect(await region('local/careful').innerText()).toMatch(/Cost\s+unknown/);
  await expectAccessible();
  await list('Recent failures').getByRole('link').click();
  await expectText(step(), 'Failed');
});

it('filters, reads further pages, and replays the work of an agent that dialled in', async () => {
  const identity = { name: 'outsider', namespace: 'local', type: 'worker' };
  const { key } = await app.api<{ key: string }>('/keys', identity);
  using _outsider = await DialIn.register(app.url, { ...identity, key });
  for (let count = 0; count < 120; count++)
    await app.api('/delegations', { target: { name: 'outsider' }, prompt: `Errand ${count}.` });
  await app.api('/cancel-all', {});

  await open('History');
  await app.page.getByRole('searchbox').fill('errand');
  await app.page.getByLabel('Agent', { exact: true }).selectOption('outsider');
  await app.page.getByLabel('Time', { exact: true }).selectOption('Last hour');
  await app.page.getByLabel('Status', { exact: true }).selectOption('Failed');
  await button('Show all runs').waitFor();
  await app.page.getByLabel('Status', { exact: true }).selectOption('Cancelled');
  await expect
    .poll(async () => {
      await list('Runs').evaluate((runs) => runs.scrollBy(0, 5000));
      return list('Runs').innerText();
    })
    .toContain('Errand 0.');
  const oldest = list('Runs').getByRole('link', { name: 'Errand 0.' });
  await expectClickableWhileScrolling(list('Runs'), oldest);
  await oldest.click();
  await expectText(region('Transcript'), 'Cancelled');
});

it("opens an agent's link in the browser, at the address shown and only on a real click", async () => {
  const opened = await app.app.evaluateHandle(({ shell }) => {
    const addresses: string[] = [];
    shell.openExternal = (address) => Promise.resolve(void addresses.push(address));
    return addresses;
  });
  const address = `${app.url}/health`;
  await show(await run('planner', [`say [the docs](${address}) [a file](file:///notes.txt)`]));
  await expectText(region('Transcript'), `the docs (${address}) a file (file:///notes.txt)`);
  const links = region('Transcript').getByRole('link');
  expect(await links.allInnerTexts()).toEqual([address]);

  await links.dispatchEvent('click');
  await links.click();
  await expect.poll(() => opened.jsonValue()).toEqual([address]);
});
