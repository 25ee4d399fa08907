import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { expectText, screenOf } from './screen.ts';
import { sharedApp } from './shared-app.ts';

/** A worktree takes dozens of git commands, each slow on a loaded machine. */
const PATIENCE_MS = 180_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

const helpers = Array.from({ length: 12 }, (_, n) => `export const limit${n} = ${n * 10};\n`);
const AUTH = `${helpers.join('')}
/** Whether the token may be used. */
export function isValid(token: Token): boolean {
  return token.expires > 0;
}
`;
const MARKUP = `const page = '<img src=x onerror=alert(1)>';`;

const { app, project } = sharedApp(
  { 'auth.ts': AUTH, 'old.py': 'def f():\n    return 1\n' },
  { coder: {} },
);
const { button, region, dialog, openPane, expectState, expectAccessible } = screenOf(
  () => app.page,
);
const sessions = async () => (await app.api<{ items: SessionView[] }>('/sessions')).items;

/** Has an agent write a file in a new worktree, changes more as a command would, and opens it. */
async function review() {
  const request = { agent: 'coder', thread: 'new', prompt: `write page.js ${MARKUP}` };
  const { id } = await app.api<SessionView>('/sessions', request);
  await app.page.evaluate(`location.hash = '/sessions/${id}'`);
  const view = () => app.api<SessionView>(`/sessions/${id}`);
  await expect.poll(view, { timeout: PATIENCE_MS }).toMatchObject({ live: false });
  const session = await view();
  expect(session.error).toBeUndefined();
  await expectState('Completed');
  writeFileSync(
    join(session.cwd, 'auth.ts'),
    AUTH.replace('> 0;', "> Date.now() &&\n    token.scope === 'api';"),
  );
  await button('Review', await openPane('Changes')).click();
  await expectText(region('Review'), 'Date.now()');
  return session;
}

test('a review shows coloured text, leads to the calls, and sends its comments as one', async () => {
  const { page } = app;
  const { thread } = await review();
  await expectText(region('Review'), MARKUP);
  await page.locator('span[style*="keyword"]', { hasText: 'return' }).first().waitFor();
  await page.getByRole('button', { name: /^coder at/ }).click();
  await expectText(dialog(), `+ ${MARKUP}`);
  await button('Close').click();

  await button('Comment on removed line 16').click();
  await page.locator('textarea:focus').fill('Was this wrong?');
  await button('Side by side').click();
  await button('Comment on line 17').click();
  await page.locator('textarea:focus').fill('Name this scope.');
  await page.reload();
  await button('12 unchanged lines').click();
  await expectText(region('Review'), 'limit0');
  await expectAccessible();
  await button('Send 2 comments…').click();
  await button('Send').click();
  await expectText(region('Transcript'), 'auth.ts, removed line 16');
  await expectText(region('Transcript'), 'Name this scope.');
  await expectState('Completed');
  expect((await sessions()).map((one) => one.thread)).toEqual([thread, thread]);
});

test('a conflict loses nothing, and the branch can be kept instead', async () => {
  const { cwd, branch = '' } = await review();
  const mine = AUTH.replace('> 0', '> 1');
  writeFileSync(join(project.root, 'auth.ts'), mine);
  await button('Merge').click();
  await expectText(app.page.getByRole('alert'), 'auth.ts');
  expect(project.git('status', '--porcelain')).toBe(' M auth.ts\n');

  await button('Keep branch').click();
  await expectText(region('Review'), `kept on ${branch}`);
  expect(existsSync(cwd)).toBe(false);
  expect(project.git('diff', '--name-only', 'HEAD', branch)).toBe('auth.ts\npage.js\n');
  expect(readFileSync(join(project.root, 'auth.ts'), 'utf8')).toBe(mine);
  project.git('restore', '.');
});

test('a discard asks first, and leaves what was merged', async () => {
  const { cwd, branch = '' } = await review();
  await button('Merge').click();
  await expectText(region('Review'), 'Merged 2 files');
  await button('Discard…').click();
  await button('Keep it').click();
  expect(existsSync(cwd)).toBe(true);
  await button('Discard…').click();
  await button('Discard').click();
  await expectText(region('Review'), 'Discarded');
  expect(existsSync(cwd)).toBe(false);
  expect(project.git('branch', '--list', branch)).toBe('');
  expect(project.git('status', '--porcelain')).toBe(' M auth.ts\n?? page.js\n');
});
