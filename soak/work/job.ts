import type { Outcome } from '../checks/ledger.ts';
import type { Dice } from '../dice.ts';
import { demand } from '../report.ts';
import type { Peers, World } from '../world.ts';

export interface JobParts {
  readonly world: World;
  readonly peers: Peers;
  readonly dice: Dice;
  /** Unique to this job. */
  readonly token: string;
  /** No fault is in force, and the job should take a course that ends in `completed`. */
  readonly calm: boolean;
}

/** Sees one piece of work to its end, and resolves to how it ended. */
export type Job = (parts: JobParts) => Promise<string>;

/** Work that completes must have brought back its own token, and no other's. */
export function echoed({ status, result }: Outcome, token: string): string {
  const fits = status !== 'completed' || result === token;
  demand(fits, 'one outcome', `${token} completed with the result ${String(result)}`);
  return status;
}
