import { appendFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { startChannels } from './channel-fleet.ts';

async function dropFolder(more: object = {}) {
  const folder = await temporaryFolder();
  const answers = async () => {
    const names = await readdir(join(folder, 'answers')).catch(() => []);
    return Promise.all(names.sort().map((name) => readFile(join(folder, 'answers', name), 'utf8')));
  };
  const drop = { source: 'folder', folder, settleSecs: 0.05, target: { name: 'helper' }, ...more };
  return { folder, answers, channels: { drop } };
}

test('each file runs once, also one that came while Flotilla was off, and stays', async () => {
  const { folder, answers, channels } = await dropFolder();
  const first = await startChannels(channels);
  for (const name of ['.hidden', 'big.crdownload', 'x.answer.md'])
    await writeFile(join(folder, name), 'say no');
  await writeFile(join(folder, 'a.txt'), '\ufeffsay one\r\nsay two');
  await expect.poll(answers).toEqual(['onetwo']);
  await first.stop();

  await writeFile(join(folder, 'b.txt'), 'say later');
  const second = await startChannels({}, { root: first.root });
  await expect.poll(answers).toEqual(['onetwo', 'later']);
  expect(await second.runs()).toHaveLength(2);
  expect(await readdir(folder)).toHaveLength(6);
});

test('a file that is still growing waits, and one that is no message is told why', async () => {
  const { folder, answers, channels } = await dropFolder({ settleSecs: 1.5 });
  const fleet = await startChannels(channels);
  await writeFile(join(folder, 'a.txt'), 'say ');
  await writeFile(join(folder, 'b.txt'), Buffer.from('\ufeffsay hi', 'utf16le'));
  await writeFile(join(folder, 'c.txt'), 'x'.repeat(128 * 1024 + 1));
  await expect
    .poll(async () => appendFile(join(folder, 'a.txt'), '.').then(answers), { interval: 50 })
    .toEqual([expect.stringContaining('not UTF-8'), expect.stringContaining('131072 bytes')]);
  await appendFile(join(folder, 'a.txt'), 'end');
  await expect.poll(async () => (await answers())[0]).toMatch(/^\.+end$/);
  expect(await fleet.runs()).toHaveLength(3);
});

test('an agent that writes into the watched folder is stopped', async () => {
  const { folder, answers, channels } = await dropFolder({ rights: 'unconfined' });
  const agents = {
    helper: {
      approval: 'full',
      maxSessions: 1,
      env: { SCRIPT: `shell echo again > ${folder}/$$` },
    },
  };
  const fleet = await startChannels(channels, { agents });
  await writeFile(join(folder, 'first'), 'go');
  await expect
    .poll(answers, { timeout: 50_000 })
    .toContainEqual(expect.stringContaining('feeding itself'));
  expect(await fleet.runs()).toHaveLength(11);
});

test("a schedule's result arrives as an answer", async () => {
  const { answers, channels } = await dropFolder();
  const fleet = await startChannels(channels);
  const job = { target: { name: 'helper' }, prompt: 'say digest', channel: 'drop' };
  await fleet.rest('POST', '/schedules', { name: 'nightly', schedule: '0 2 1 1 *', ...job });
  await fleet.rest('POST', '/schedules/nightly/run');
  await expect.poll(answers).toEqual(['Schedule nightly finished\n\ndigest']);
});
