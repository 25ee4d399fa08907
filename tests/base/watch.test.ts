import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { watchFolder } from '../../src-main/base/watch.ts';
import { temporaryFolder } from '../support/folder.ts';

async function watching(folder: string, quietTop?: string) {
  const file = join(folder, 'a');
  const seen: (string | undefined)[] = [];
  const note = () => seen.push(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);
  const watcher = await watchFolder(folder, note, quietTop);
  onTestFinished(() => watcher[Symbol.asyncDispose]());
  const sees = (text?: string) =>
    expect.poll(() => seen.slice(-1), { interval: 5 }).toEqual([text]);
  const save = async (text: string) => {
    fs.writeFileSync(file, text);
    await sees(text);
  };
  return { file, seen, sees, save };
}

test('sees a save in place, by rename, and by way of a backup', async () => {
  const { file, sees, save } = await watching(await temporaryFolder());
  await save('created');
  await save('in place');
  fs.writeFileSync(`${file}.tmp`, 'renamed');
  fs.renameSync(`${file}.tmp`, file);
  await sees('renamed');
  fs.renameSync(file, `${file}~`);
  await save('after a backup');
  await save('in place again');
  fs.rmSync(file);
  await sees(undefined);
});

test('reports a burst as a few changes', async () => {
  const { file, seen, save } = await watching(await temporaryFolder());
  for (let count = 0; count < 200; count++) fs.writeFileSync(file, String(count));
  await save('last');
  expect(seen.length).toBeLessThan(5);
});

test('follows a folder that comes late, goes, and is replaced at once', async () => {
  const folder = join(await temporaryFolder(), 'deep', 'late');
  const { sees, save } = await watching(folder);
  for (const round of ['late', 'after a gap', 'at once', 'at once again']) {
    fs.rmSync(folder, { recursive: true, force: true });
    if (round === 'after a gap') await sees(undefined);
    fs.mkdirSync(folder, { recursive: true });
    for (let count = 0; count < 5; count++) await save(`${round} ${count}`);
  }
});

test('follows a folder whose parent is swapped, without the poll', async () => {
  const root = await temporaryFolder();
  const parent = join(root, 'parent');
  const folder = join(parent, 'folder');
  fs.mkdirSync(folder, { recursive: true });
  const { save } = await watching(folder, parent);
  fs.unwatchFile(folder);
  fs.renameSync(parent, join(root, 'old'));
  fs.mkdirSync(folder, { recursive: true });
  await save('swapped');
  await save('and followed');
});

test('sees an edit to the target of a link', async () => {
  const [folder, target] = [await temporaryFolder(), join(await temporaryFolder(), 'target')];
  fs.writeFileSync(target, 'old');
  fs.symlinkSync(target, join(folder, 'a'));
  await (await watching(folder)).save('new');
});
