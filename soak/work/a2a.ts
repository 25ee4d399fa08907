import { demand } from '../report.ts';
import { A2A_AGENT } from '../workspace.ts';
import { echoed, type Job } from './job.ts';
import { endOf, insist, start } from './operator.ts';

export const a2aTask: Job = async ({ world, dice, token, calm }) => {
  const prompt = calm ? token : dice.pick([token, token, 'fail', 'wait']);
  const { id } = await start(world, 'POST /delegations', { target: { name: A2A_AGENT }, prompt });
  if (prompt === 'wait') await insist(world, `POST /delegations/${id}/cancel`);
  const work = await endOf(world, id);
  const sent = world.services.a2a.executor.prompts.filter((seen) => seen === token);
  demand(sent.length <= 1, 'one outcome', `${token} reached the A2A agent twice`);
  return echoed(work, token);
};
