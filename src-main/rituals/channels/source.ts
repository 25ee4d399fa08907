import type { Bus } from '../../base/bus.ts';
import type { Clock } from '../../base/clock.ts';
import type { Home } from '../../base/home.ts';
import type { Mask } from '../../base/mask.ts';
import type { Questions } from '../../gate/questions.ts';
import type { History } from '../../history/history.ts';
import type { Secrets } from '../../keys/secrets.ts';
import type { DispatchParts } from '../job.ts';
import type { RunLogParts } from '../run-log.ts';
import type { Intake } from './intake.ts';
import type { Channel } from './schema.ts';

export interface ChannelParts extends DispatchParts, RunLogParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly home: Home;
  readonly mask: Mask;
  readonly history: History;
  readonly questions: Questions;
  readonly secrets: Secrets;
}

/** The channel, as its source sees it. */
export interface SourceHost {
  readonly intake: Intake;
  /** The entry as it is now. A source outlives the edits that leave its address alone. */
  channel(): Channel;
  /** What the Console shows: a fault, or with none that all is well. */
  report(fault?: unknown): void;
}

/** Fetches a channel's messages. A webhook has none, as its messages come to the server. */
export interface Source extends AsyncDisposable {
  /** Text that answers no message, such as a schedule's result. */
  send(text: string): Promise<void>;
}

/** A pasted secret often ends in a line break. */
export function secretOf({ secrets }: ChannelParts, reference = ''): string {
  return secrets.expand(reference, {}).trim();
}
