import { atRest } from './at-rest.ts';
import { cli } from './cli.ts';
import { crowd } from './crowd.ts';
import { editToLive } from './edit-to-live.ts';
import { gate } from './gate.ts';
import { gateway } from './gateway.ts';
import { growth } from './growth.ts';
import { history } from './history.ts';
import { linked } from './linked.ts';
import { pauseAll } from './pause-all.ts';
import { roundTrip } from './round-trip.ts';
import type { Scenario } from './scenario.ts';
import { sessionStart } from './session-start.ts';
import { transcript } from './transcript.ts';
import { windowOpen } from './window-open.ts';

export const SCENARIOS: readonly Scenario[] = [
  roundTrip,
  windowOpen,
  crowd,
  pauseAll,
  atRest,
  gate,
  gateway,
  sessionStart,
  editToLive,
  history,
  transcript,
  cli,
  linked,
  ...growth,
];
