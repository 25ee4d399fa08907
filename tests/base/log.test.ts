import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openLog } from '../../src-main/base/log.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { temporaryFolder } from '../support/folder.ts';

const BASE = new URL('../../src-main/base/', import.meta.url).href;
/** In a process of its own, since the limit on file size holds for a whole process. */
const PROGRAM = `
  import { execFileSync } from 'node:child_process';
  import { openLog } from '${BASE}log.ts';
  import { Mask } from '${BASE}mask.ts';
  const limit = (bytes) => execFileSync('prlimit', ['--pid=' + process.pid, '--fsize=' + bytes + ':']);
  process.on('SIGXFSZ', () => {});
  const log = openLog(process.argv[1], new Mask());
  limit(0);
  for (let line = 0; line < 2000; line++) log.info('x'.repeat(1000));
  limit('unlimited');
  for (const word of ['first', 'second']) log.info(word.padEnd(2000));
`;

test('the log is written again after a long time without room', async () => {
  const file = join(await temporaryFolder(), 'log');
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', PROGRAM, file]);
  expect(readFileSync(file, 'utf8').slice(-3000)).toContain('second');
});

test('a log is set aside at 10 MiB, counting what earlier runs wrote, and no line is lost', async () => {
  const file = join(await temporaryFolder(), 'log');
  const numbersIn = (path: string) =>
    readFileSync(path, 'utf8')
      .match(/(?<="n":)\d+/g)!
      .map(Number);
  for (const first of [0, 8]) {
    using log = openLog(file, new Mask());
    for (let n = first; n < first + 8; n++) log.info({ n }, 'x'.repeat(1024 * 1000));
  }
  expect(numbersIn(`${file}.1`)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(numbersIn(file)).toEqual([11, 12, 13, 14, 15]);
});
