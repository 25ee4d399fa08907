import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { startTestFleet } from '../support/fleet.ts';

test('a session is in the database, with its turn, by the time that it is acknowledged', async () => {
  const { home, operator } = await startTestFleet({ agents: { coder: {} } });
  const { id } = await operator.sessions.start({ agent: 'coder', prompt: 'say hello' });
  using database = new DatabaseSync(home.database, { readOnly: true });
  const stored = 'SELECT session FROM delegations JOIN sessions ON sessions.id = session';
  expect(database.prepare(stored).all()).toEqual([{ session: id }]);
});
