import { expect, onTestFinished, test } from 'vitest';
import { DialIn } from '../support/dial-in.ts';
import { startTestFleet } from '../support/fleet.ts';

test('a reader that follows a flood of refusals ends with the last, and reads no registry', async () => {
  const { operator, url } = await startTestFleet();
  const identity = { name: 'lead', namespace: 'local', type: 'primary' } as const;
  using lead = await DialIn.register(url, {
    ...identity,
    ...(await operator.keys.create(identity)),
  });
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const changes = await operator.changes(undefined, { signal: leaving.signal });
  await changes.next();
  let latest: string | undefined;
  const named = new Set<string>();
  void (async () => {
    for await (const topics of changes) {
      for (const topic of topics) named.add(topic);
      if (topics.includes('lobby')) latest = (await operator.lobby()).events[0]?.detail;
    }
  })();

  await Promise.all(Array.from({ length: 100 }, () => lead.delegate('nobody')));
  await expect.poll(() => latest).toContain('nobody');
  await lead.delegate('the-last');
  await expect.poll(() => latest).toContain('the-last');
  expect([...named]).not.toContain('registries');
});
