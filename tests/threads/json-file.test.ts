import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { JsonFile } from '../../src-main/base/json-file.ts';
import { temporaryFolder } from '../support/folder.ts';

const open = (file: string) => JsonFile.open(file, z.number(), 0);

test('updates at once are all kept, in a private file', async () => {
  const file = join(await temporaryFolder(), 'state', 'count.json');
  const count = await open(file);
  await Promise.all([1, 2, 3].map((digit) => count.update((value) => value * 10 + digit)));
  expect((await open(file)).value).toBe(123);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.each(['{', '"text"', ''])('the damaged file %j is kept and named', async (damaged) => {
  const file = join(await temporaryFolder(), 'count.json');
  writeFileSync(file, damaged);
  const count = await open(file);
  await count.update((value) => value + 1);
  expect(count.value).toBe(1);
  expect(readFileSync(/kept as (.*)\.$/.exec(count.notice!)![1]!, 'utf8')).toBe(damaged);
});

test('a BOM is no damage', async () => {
  const file = join(await temporaryFolder(), 'count.json');
  writeFileSync(file, '\uFEFF7\r\n');
  expect((await open(file)).value).toBe(7);
});

test('a failed write names the file and leaves the value', async () => {
  const folder = join(await temporaryFolder(), 'state');
  const count = await open(join(folder, 'count.json'));
  writeFileSync(folder, 'a file in the way');
  await expect(count.update(() => 1)).rejects.toThrow(`Cannot write ${folder}`);
  expect(count.value).toBe(0);
});
