import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { recordOf } from '../../src-main/plane/delegation.ts';
import { temporaryFolder } from '../support/folder.ts';
import { bytesIn, startScript } from '../support/stores.ts';
import { open } from './open.ts';

const MEBIBYTE = 'x'.repeat(1024 * 1024);

describe('reading', () => {
  test('sees each change as soon as it is announced', async () => {
    const { history, work } = await open();
    const delegation = work.start('naïve \0 🚢');
    expect(await history.delegation(delegation.id)).toEqual(recordOf(delegation));
    work.end(delegation, { result: '' });
    expect(await history.delegation(delegation.id)).toEqual(recordOf(delegation));
    expect(await history.delegation('none')).toBeUndefined();
  });

  test('lists newest first, by page, session, tree and literal text', async () => {
    const { work, prompts } = await open();
    const root = work.start('100% "Ünique"', { session: 's' });
    for (let count = 0; count < 500; count++) work.start('filler');
    const child = work.start('child', { parent: root, rootId: root.id });
    work.end(work.start('last'), { result: "a_b' OR 1" });

    expect(await prompts({ limit: 2 })).toEqual(['last', 'child']);
    expect(await prompts({ limit: 1, before: child.id })).toEqual(['filler']);
    expect(await prompts({ session: 's' })).toEqual([root.prompt]);
    expect(await prompts({ rootId: root.id })).toEqual(['child', root.prompt]);
    for (const q of ['%', '"üNIQUE']) expect(await prompts({ q })).toEqual([root.prompt]);
    for (const q of ['_', "' or"]) expect(await prompts({ q })).toEqual(['last']);
  });

  test('gives sessions and pages of their transcripts', async () => {
    const { history, work } = await open();
    work.session('a');
    work.session('b');
    work.session('a', { calls: 2 });
    for (const text of ['1', '2', '3']) work.say('a', text);
    expect(await history.sessions({ limit: 5 })).toMatchObject([{ id: 'b' }, { calls: 2 }]);
    expect(await history.transcript('a', { after: 1, limit: 1 })).toMatchObject([
      { seq: 2, event: { text: '2' } },
    ]);
  });
});

describe('the disk', () => {
  test('gets work unasked, in files for the user alone, without secrets or live state', async () => {
    const { work, folder, mask, history } = await open();
    await history.flush();
    mask.add('hunter"2');
    work.session('a', { title: 'hunter"2', queue: [{ id: 'q', prompt: 'hunter in the queue' }] });
    work.say('a', 'hunter"2');
    work.end(work.start('hunter"2'), { error: 'hunter"2', result: 'VISIBLE hunter"2' });

    await expect.poll(() => bytesIn(folder)).toContain('VISIBLE [secret]');
    expect(bytesIn(folder)).not.toContain('hunter');
    const modes = fs.readdirSync(folder).map((f) => fs.statSync(join(folder, f)).mode & 0o777);
    expect(modes).toEqual([0o600, 0o600, 0o600]);
  });

  test('forgets an ended session’s token, but only after its last work is masked', async () => {
    const { work, mask, history, prompts } = await open();
    mask.add('token-of-a-session');
    work.start('first');
    await history.flush();
    work.start('last token-of-a-session');
    mask.forget('token-of-a-session');
    await history.flush();
    work.start('later token-of-a-session');

    expect(await prompts()).toEqual(['later token-of-a-session', 'last [secret]', 'first']);
  });

  test('gets no private content, though the running app shows it', async () => {
    const { history, hidden, folder, close, prompts, privateNamespaces } = await open();
    const content = { result: 'SENSITIVE result', error: 'SENSITIVE error' };
    const reported = hidden.end(hidden.start('SENSITIVE prompt'), content);
    hidden.end(hidden.start('late'), { cause: 'deadline', status: 'timeout', error: 'too late' });
    hidden.session('s', { title: 'SENSITIVE title', error: 'SENSITIVE error' });
    hidden.say('s', 'SENSITIVE text');

    expect(await history.delegation(reported.id)).toEqual(recordOf(reported));
    expect(await prompts({ q: 'sensitive RESULT' })).toEqual(['SENSITIVE prompt']);
    privateNamespaces.clear();
    hidden.session('s', { title: 'SENSITIVE title', state: 'completed' });
    expect(await history.session('s')).toMatchObject({ title: 'SENSITIVE title' });
    expect(await history.transcript('s', { limit: 5 })).toHaveLength(1);
    expect(bytesIn(folder)).toContain(reported.id);
    expect(bytesIn(folder)).not.toContain('SENSITIVE');

    await close();
    expect(bytesIn(folder)).not.toContain('SENSITIVE');
    const { history: later } = await open(folder);
    expect(await later.delegations({ limit: 5 })).toMatchObject([
      { prompt: '', error: 'too late' },
      { prompt: '', status: 'completed' },
    ]);
    expect(await later.transcript('s', { limit: 5 })).toEqual([]);
  });

  test('private content is bounded: the oldest is forgotten', async () => {
    const { history, hidden, prompts } = await open();
    const oldest = hidden.start('oldest');
    for (let count = 0; count < 33; count++) hidden.start(MEBIBYTE);
    hidden.start('newest');
    expect(await history.delegation(oldest.id)).toMatchObject({ prompt: '' });
    expect(await prompts({ limit: 1 })).toEqual(['newest']);
  });
});

describe('trouble', () => {
  test('closing stores what is waiting', async () => {
    const { work, close, folder } = await open();
    work.start('last words');
    await close();
    expect(await (await open(folder)).prompts()).toEqual(['last words']);
  });

  test('after SIGKILL, stored work is there and unfinished work is interrupted', async () => {
    const folder = await temporaryFolder();
    const doomed = startScript(new URL('doomed.ts', import.meta.url), [join(folder, 'history.db')]);
    expect(await doomed.nextLine()).toBe('stored');
    await doomed.kill();
    expect(bytesIn(folder)).not.toContain('CONFIDENTIAL');

    const { history } = await open(folder);
    expect(await history.delegations({ q: 'finished', limit: 5 })).toMatchObject([
      { status: 'interrupted' },
      { status: 'completed', result: 'kept' },
    ]);
    expect(await history.sessions({ limit: 5 })).toMatchObject([
      { id: 'live', state: 'interrupted' },
      { id: 'done', state: 'completed' },
    ]);
  });

  test('a database that cannot be written is a problem until it recovers by itself', async () => {
    const { history, work, file, bus, prompts } = await open();
    const problems: unknown[] = [];
    bus.on('history.changed', () => problems.push(history.problem));
    using browser = new DatabaseSync(file);
    browser.exec('BEGIN IMMEDIATE');
    work.start('first');
    await expect(history.flush()).rejects.toMatchObject({ kind: 'unavailable' });
    work.start('second');
    expect(await prompts()).toEqual([]);

    browser.exec('ROLLBACK');
    await expect.poll(() => problems).toEqual([expect.stringContaining('locked'), undefined]);
    expect(await prompts()).toEqual(['second', 'first']);
  });

  test('a full backlog drops changes, says so, and fails the flush', async () => {
    const { history, hidden, work, prompts } = await open();
    for (let count = 0; count < 66; count++) hidden.start(MEBIBYTE);
    await expect(history.flush()).rejects.toThrow('64 MiB');
    work.start('afterwards');
    expect(await prompts({ limit: 1 })).toEqual(['afterwards']);
    expect(history.problem).toContain('missed 2 changes');
  });

  const canMount =
    spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

  test.runIf(canMount)('a full disk is named, and nothing is lost once there is room', async () => {
    const script = join(import.meta.dirname, 'cramped.ts');
    const inTmpfs = 'mount -t tmpfs -o size=4m none "$2" && exec "$0" "$1" "$2"';
    const args = ['-rm', 'sh', '-c', inTmpfs, process.execPath, script, await temporaryFolder()];
    expect(execFileSync('unshare', args, { encoding: 'utf8' }).trim().split('\n')).toEqual([
      expect.stringMatching(/^Cannot open .*history.db: the disk is full/),
      expect.stringMatching(/^History cannot be written to .*history.db: the disk is full/),
      'stored 1',
    ]);
  });

  test.each([
    [
      'overwritten',
      (file: string) => {
        fs.writeFileSync(file, 'rubbish '.repeat(100));
      },
    ],
    [
      'cut short',
      (file: string) => {
        fs.truncateSync(file, 20_000);
      },
    ],
  ])('a database that was %s is kept and named, and a new one begins', async (_how, damage) => {
    const { close, file, folder } = await open();
    await close();
    damage(file);
    const damaged = fs.readFileSync(file, 'latin1');

    const { history, work, prompts } = await open(folder);
    work.start('fresh');
    expect(await prompts()).toEqual(['fresh']);
    const kept = /kept as (.*damaged.*)\.$/.exec(history.problem ?? '')?.[1] ?? '';
    expect(fs.readFileSync(kept, 'latin1')).toBe(damaged);
  });
});
