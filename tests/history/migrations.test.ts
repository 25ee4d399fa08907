import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src-main/history/database.ts';
import { MIGRATIONS } from '../../src-main/history/schema.ts';
import { bytesIn } from '../support/stores.ts';
import { open } from './open.ts';

const NEXT = "ALTER TABLE changes ADD COLUMN note TEXT; CREATE TABLE later AS SELECT 'made' AS it;";

/** A closed database of today's version, with work in it. */
async function usedHistory() {
  const { work, tidy, close, file, folder } = await open();
  work.session('s', { state: 'completed' });
  work.say('s', 'old words');
  work.end(work.start('old work', { session: 's' }), { result: 'old result' });
  await tidy();
  await close();
  return { file, folder };
}

/** As a later release would. */
function openWith(file: string, ...more: string[]) {
  openDatabase(file, 0, [...MIGRATIONS, ...more]).database.close();
}

function contentsOf(file: string) {
  using database = new DatabaseSync(file);
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  const rowsOf = (table: string) => database.prepare(`SELECT * FROM ${table}`).all();
  return {
    version: database.prepare('PRAGMA user_version').get()?.user_version,
    rows: Object.fromEntries(tables.map(({ name }) => [String(name), rowsOf(String(name))])),
  };
}

test('an older database is carried forward whole, and each migration runs once', async () => {
  const { file } = await usedHistory();
  const { rows } = contentsOf(file);
  expect(rows).toMatchObject({ delegations: [{ prompt: 'old work' }], transcript: [{ seq: 1 }] });
  openWith(file, NEXT);
  openWith(file, NEXT);
  expect(contentsOf(file)).toEqual({
    version: MIGRATIONS.length + 1,
    rows: { ...rows, later: [{ it: 'made' }] },
  });
});

test('a migration that fails leaves the database as it was', async () => {
  const { file } = await usedHistory();
  const before = contentsOf(file);
  expect(() => openWith(file, NEXT, 'DELETE FROM sessions; DROP TABLE absent')).toThrow('absent');
  expect(contentsOf(file)).toEqual(before);
});

test('a newer database is refused untouched', async () => {
  const { file, folder } = await usedHistory();
  openWith(file, NEXT);
  const before = bytesIn(folder);
  await expect(open(folder)).rejects.toThrow('newer Flotilla');
  expect(bytesIn(folder)).toBe(before);
});
