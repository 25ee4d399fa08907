import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { family, FULL } from '../sessions/family.ts';
import { create } from './setup.ts';

export const step = (id: string, prompt: string, more: object = {}) => ({
  id,
  target: { name: 'coder' },
  prompt,
  ...more,
});

export async function withWorkflow(workflow: object, agents: Record<string, object> = {}) {
  const fleet = await family({ coder: { ...FULL, maxSessions: 8 }, ...agents });
  await create(fleet, 'workflows', { name: 'flow', ...workflow });
  const { rituals } = fleet.operator;
  return {
    ...fleet,
    rituals,
    log: () => readFileSync(join(fleet.cwd, 'log'), 'utf8').split('\n').filter(Boolean),
    start: (inputs = {}, paused = false) => rituals.runWorkflow({ name: 'flow', inputs, paused }),
    statuses: async (id: string) =>
      Object.fromEntries(
        (await rituals.run({ id })).steps!.map((each) => [
          each.id,
          each.attempts.map(({ status }) => status).join(),
        ]),
      ),
  };
}
