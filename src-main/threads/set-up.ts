import { addAbortListener } from 'node:events';
import type { Clock } from '../base/clock.ts';
import type { Mask } from '../base/mask.ts';
import { OutputTail } from '../base/process/output-tail.ts';
import type { Spawner } from '../base/process/spawner.ts';
import { Refusal } from '../base/refusal.ts';
import { within } from '../base/within.ts';

const SET_UP_MINUTES = 15;
const MS_PER_MINUTE = 60_000;

export interface SetUpParts {
  readonly spawner: Spawner;
  readonly clock: Clock;
  readonly mask: Mask;
}

/** Runs a new worktree's set-up command to its end, and leaves none of its processes behind. */
export async function runSetUp(
  { spawner, clock, mask }: SetUpParts,
  command: readonly string[],
  cwd: string,
  signal?: AbortSignal,
): Promise<void> {
  const tree = await spawner.spawn({ command, cwd });
  const tails = [tree.stdout, tree.stderr].map((stream) => new OutputTail(stream, mask));
  tree.stdin.end();
  using _onAbort = signal && addAbortListener(signal, () => void tree.stop());
  const exit = await within(clock, SET_UP_MINUTES * MS_PER_MINUTE, tree.exited);
  await tree.stop();
  signal?.throwIfAborted();
  if (exit === 0) return;

  await Promise.all(tails.map(({ complete }) => complete));
  const ending =
    exit === undefined ? `ran past its limit of ${SET_UP_MINUTES} minutes` : `ended with ${exit}`;
  const lines = [
    `The set-up command (${mask.text(command.join(' '))}) ${ending}.`,
    ...tails.map(({ text }) => text),
  ];
  throw new Refusal('unavailable', lines.filter(Boolean).join('\n'));
}
