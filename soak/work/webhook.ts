import type { Outcome } from '../checks/ledger.ts';
import { deliver, rest, Setback } from '../http.ts';
import { eventually } from '../patience.ts';
import { demand } from '../report.ts';
import { HOOK } from '../workspace.ts';
import { echoed, type Job } from './job.ts';

interface Answer extends Outcome {
  readonly id: string;
}

/** Its sender repeats the delivery until it has an ending. The worker notices if it runs twice. */
export const webhook: Job = async ({ world: { machine, ledger }, dice, token }) => {
  const message = `${dice.pick(['echo', 'slow', 'twice'])} ${token}`;
  const send = async (): Promise<Answer> => {
    const life = await machine.life();
    // Without a keychain, a secret lasts only until Flotilla stops.
    await rest(life, `PUT /secrets/${HOOK.name}`, { value: HOOK.secret });
    const answer = await deliver<Answer>(life, token, message);
    if (answer.status === 'completed') ledger.told(life, `token ${token}`, answer);
    return answer;
  };
  let run: string | undefined;
  const ending = await eventually(
    'one outcome',
    () => `The delivery of ${token} has no outcome`,
    async () => {
      const answer = await send().catch(unlessCutOff);
      if (!answer) return undefined;
      demand(answer.id === (run ??= answer.id), 'one outcome', `${token} has two runs`);
      return answer.status !== 'queued' && answer.status !== 'running' && answer;
    },
  );
  return echoed(ending, token);
};

function unlessCutOff(error: unknown): undefined {
  if (!(error instanceof Setback && error.kind === 'cut off')) throw error;
}
