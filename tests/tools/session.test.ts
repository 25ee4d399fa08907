import { expect, test } from 'vitest';
import { PROVIDER_NAMES } from '../../src-main/runtimes/model/providers.ts';
import { startModelServer } from '../model/model-server.ts';
import { startTestFleet, type TestFleet } from '../support/fleet.ts';

const coder = { approval: 'full' };
const spawn = { target: { name: 'coder' }, prompt: 'say built' };

async function heldCall({ operator }: TestFleet, id: string, kind: string) {
  const held = async () => (await operator.sessions.get({ id })).held;
  await expect.poll(held).toMatchObject([{ call: { kind } }]);
  return (await held())[0]!;
}

async function delegations({ operator }: TestFleet) {
  return (await operator.delegations.list({})).items;
}

test('a call that the agent never asked about is held on arrival, and a denial is its result', async () => {
  const fleet = await startTestFleet({ agents: { planner: { approval: 'full' }, coder } });
  const prompt = `tool spawn_agent ${JSON.stringify(spawn)}`;
  const { id } = await fleet.operator.sessions.start({ agent: 'planner', prompt, paused: true });
  const hold = await heldCall(fleet, id, 'delegate');
  await fleet.operator.inbox.decide({ id: hold.id, decision: 'deny', note: 'Do it yourself' });
  await fleet.reaches(id, 'completed');
  const [root, ...children] = await delegations(fleet);
  expect(children).toEqual([]);
  expect((await fleet.operator.delegations.get({ id: root!.id })).result).toContain(
    '{"kind":"error","message":"The call was denied. Do it yourself"}',
  );
});

test.each(PROVIDER_NAMES)('%s: a model hears a denial, then delegates', async (provider) => {
  const { baseUrl, requests } = await startModelServer([
    { calls: [['spawn_agent', { ...spawn, prompt: 'say wrong' }]] },
    { calls: [['spawn_agent', spawn]] },
    { text: 'Done' },
  ]);
  const model = { provider, id: 'm1', baseUrl, apiKey: 'dummy' };
  const fleet = await startTestFleet({ agents: { planner: { model, approval: 'full' }, coder } });
  const { sessions, inbox } = fleet.operator;
  const { id } = await sessions.start({ agent: 'planner', prompt: 'Build it', paused: true });
  await heldCall(fleet, id, 'think');
  await sessions.step({ id });
  const hold = await heldCall(fleet, id, 'delegate');
  await inbox.decide({ id: hold.id, decision: 'deny', note: 'Ask for something else' });
  await sessions.resume({ id });
  await expect.poll(() => requests[2]?.body).toMatch(/terminal.*completed.*built/);
  expect(requests[1]?.body).toContain('This call was denied. Ask for something else');
  expect(await delegations(fleet)).toHaveLength(2);
});
