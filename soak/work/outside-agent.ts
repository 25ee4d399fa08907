import type { Outcome } from '../checks/ledger.ts';
import { tool } from '../http.ts';
import { eventually } from '../patience.ts';
import { demand } from '../report.ts';
import { WORKER } from '../workspace.ts';
import { echoed, type Job } from './job.ts';

export const mcpToWorker: Job = async ({ world, dice, token }) => {
  const life = await world.machine.life();
  const prompt = `${dice.pick(['echo', 'slow', 'twice'])} ${token}`;
  const spawn = { target: { name: WORKER.name }, prompt, async: true };
  const { handle } = await tool<{ handle: string }>(life, 'spawn_agent', spawn);
  world.ledger.stored(`token ${token}`);
  const outcome = await eventually(
    'one outcome',
    () => `${token} has no outcome`,
    async () => {
      const check = { handle, wait_secs: 1 };
      const progress = await tool<Outcome & { kind: string }>(life, 'check_delegation', check);
      return progress.kind === 'terminal' && progress;
    },
  );
  world.ledger.told(life, `token ${token}`, outcome);
  return echoed(outcome, token);
};

export const mcpToServer: Job = async ({ world, token }) => {
  const marks = world.newMarks(token);
  marks.allow(1, 'a call is never sent twice');
  await tool(await world.machine.life(), 'marker__mark', { file: marks.file });
  demand(marks.count === 1, 'one outcome', `${token} was answered, but did not run once`);
  return 'completed';
};
