import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import type { Mask } from '../base/mask.ts';
import type { Questions } from '../gate/questions.ts';
import type { StandingOrders } from '../gate/standing-orders.ts';
import type { WriteLocks } from '../gate/write-locks.ts';
import type { Roster } from '../plane/roster.ts';
import type { Router } from '../plane/router.ts';
import type { Threads } from '../threads/threads.ts';

/** What all sessions share. */
export interface SessionParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly home: Home;
  readonly roster: Roster;
  readonly router: Router;
  readonly threads: Threads;
  readonly locks: WriteLocks;
  readonly orders: StandingOrders;
  readonly questions: Questions;
  /** The files and folders from which agents take a project's settings. */
  readonly agentSettings: readonly string[];
  /** The address of `/mcp`, while a port is open. */
  readonly toolsUrl: () => string | undefined;
}
