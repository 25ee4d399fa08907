import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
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
