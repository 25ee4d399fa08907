import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';

const urlOf = (path: string) =>
  JSON.stringify(new URL(`../../src-main/${path}`, import.meta.url).href);

const LAUNCH = `
  const { cacheCompiledCode } = await import(${urlOf('desktop/compile-cache.ts')});
  await cacheCompiledCode(process.argv[1], process.argv[2]);
  await import(${urlOf('base/shell-quote.ts')});`;

test('the cache of compiled code holds the latest installation alone', async () => {
  const folder = await temporaryFolder();
  const launch = async (installation: string) => {
    const args = ['--input-type=module', '--eval', LAUNCH, folder, installation];
    await promisify(execFile)(process.execPath, args, { env: {} });
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
    return entries.filter((entry) => entry.isFile()).map(({ parentPath }) => parentPath);
  };
  const [first, second] = [await launch('one'), await launch('another')];
  expect(first).not.toEqual([]);
  expect(second).toHaveLength(first.length);
  expect(second).not.toEqual(first);
});
