import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { open } from './open.ts';

describe.each([
  ['before indexing', false],
  ['after indexing', true],
])('search %s', (_when, indexed) => {
  test('finds prompts, results, commands and paths, whatever is typed', async () => {
    const { work, hidden, history, prompts, tidy } = await open();
    const edit = work.start('fix login', { session: 's' });
    work.call(edit, { paths: ['/app/src/OAuth.ts'], command: 'npm run lint' });
    work.end(edit, { result: 'ΟΔΟΣ done' });
    work.end(work.start('请修复登录页面 🚢 => NOT (a*'));
    work.start('still running login');
    const secret = hidden.start('whispered', { session: 'p' });
    hidden.call(secret, { paths: ['/vault.txt'] });
    hidden.end(secret);
    if (indexed) await tidy();

    for (const q of ['auth.ts', 'LINT npm', '"run lint"', 'οδος', edit.id, 'echo fix']) {
      expect(await prompts({ q }), q).toEqual(['fix login']);
    }
    for (const q of ['登录', '修复登录', '🚢', '=>', 'NOT (a*']) {
      expect(await prompts({ q }), q).toEqual([expect.stringContaining('🚢')]);
    }
    for (const q of ['"lint run"', 'login absent', 'prompt:x OR', '\ud800\0"""']) {
      expect(await prompts({ q }), q).toEqual([]);
    }
    expect(await prompts({ q: 'login' })).toEqual(['still running login', 'fix login']);
    expect(await prompts({ q: 'vault.txt private/echo' })).toEqual(['whispered']);
    expect(await history.delegations({ q: 'auth.ts', limit: 1 })).toMatchObject([
      { match: '/app/src/OAuth.ts' },
    ]);
  });

  test('filters and pages across many rows', async () => {
    const { work, history, prompts, tidy } = await open();
    for (let at = 0; at < 900; at++) {
      const started = work.start(`task ${at}`, { createdAt: at, to: `open/agent${at % 3}` });
      work.end(started, { status: at % 400 === 0 ? 'failed' : 'completed' });
      if (indexed && at === 600) await tidy();
    }
    expect(await prompts({ status: 'failed' })).toEqual(['task 800', 'task 400', 'task 0']);
    expect(await prompts({ status: 'failed', agent: 'agent1' })).toEqual(['task 400']);
    expect(await prompts({ agent: 'open/agent0', since: 3, until: 6 })).toEqual([
      'task 6',
      'task 3',
    ]);
    expect(await prompts({ since: 900 })).toEqual([]);
    const first = await history.delegations({ q: 'task', limit: 450 });
    const rest = await prompts({ q: 'task', limit: 1000, before: first.at(-1)?.id });
    expect(rest).toEqual(Array.from({ length: 450 }, (_, at) => `task ${449 - at}`));
  });
});

test('text that comes after a delegation was indexed is found', async () => {
  const { work, prompts, tidy } = await open();
  const slow = work.start('slow');
  const cancelled = work.end(work.start('cancelled', { session: 's' }));
  await tidy();
  work.end(slow, { result: 'late' });
  work.call(cancelled, { command: 'late' });
  expect(await prompts({ q: 'late' })).toEqual(['cancelled', 'slow']);
  await tidy();
  expect(await prompts({ q: 'late' })).toEqual(['cancelled', 'slow']);
});

test('any piece of any text is found through the index', async () => {
  const { work, prompts, tidy } = await open();
  const text = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }), { minLength: 3 });
  const texts = await fc.sample(text, { seed: 6, numRuns: 100 });
  for (const pieces of texts) work.end(work.start(pieces.join('')));
  await tidy();
  for (const pieces of texts) {
    expect(await prompts({ q: pieces[1], limit: 100 })).toContain(pieces.join(''));
  }
});

test('the index holds no secret and nothing private', async () => {
  const { work, hidden, mask, tidy, file } = await open();
  mask.add('zzzzzz');
  for (const [author, text] of [
    [work, 'zzzzzz www'],
    [hidden, 'qqq'],
  ] as const) {
    const started = author.start(text, { session: text.slice(-1) });
    author.call(started, { command: text });
    author.end(started, { result: text });
  }
  await tidy();
  using database = new DatabaseSync(file);
  database.exec('CREATE VIRTUAL TABLE temp.words USING fts5vocab (main, search, row)');
  const known = database.prepare("SELECT term FROM words WHERE term IN ('zzz', 'qqq', 'www')");
  expect(known.all()).toEqual([{ term: 'www' }]);
});
