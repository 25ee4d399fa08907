import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { family, FULL } from '../sessions/family.ts';
import { create } from './setup.ts';

const target = { name: 'boss' };

test.each([
  ['schedules', { schedule: '0 0 29 2 *', target, prompt: 'say a' }, { prompt: 'say b' }],
  [
    'workflows',
    { steps: [{ id: 'a', target, prompt: 'a' }] },
    { steps: [{ id: 'a', target, prompt: 'b' }] },
  ],
  ['channels', { source: 'webhook', secret: '${secret:hook}', target }, { rights: 'unconfined' }],
])('an edit in %s that an agent could have made waits for consent', async (unit, entry, edit) => {
  const fleet = await family({ boss: FULL });
  await create(fleet, unit, { name: 'it', ...entry });
  const inForce = async () => (await fleet.rest('GET', `/${unit}/it`)).body.written;
  await fleet.reaches(await fleet.run(['think-until never']), 'running');

  writeFileSync(join(fleet.home.workspace, unit, 'it.yaml'), JSON.stringify({ ...entry, ...edit }));
  const { id, kind } = await fleet.nextQuestion();
  expect(kind).toBe('consent');
  expect(await inForce()).not.toMatchObject(edit);
  await fleet.operator.inbox.decide({ id, decision: 'allow' });
  await expect.poll(inForce).toMatchObject(edit);
});
