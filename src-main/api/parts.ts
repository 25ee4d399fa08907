import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import type { Mask } from '../base/mask.ts';
import type { Questions } from '../gate/questions.ts';
import type { StandingOrders } from '../gate/standing-orders.ts';
import type { History } from '../history/history.ts';
import type { Identities } from '../keys/identities.ts';
import type { Secrets } from '../keys/secrets.ts';
import type { Initiator } from '../plane/delegation.ts';
import type { Policy } from '../plane/policy.ts';
import type { Roster } from '../plane/roster.ts';
import type { Router } from '../plane/router.ts';
import type { Registries } from '../registry/registries.ts';
import type { Registry } from '../registry/registry.ts';
import type { AcpRuntime } from '../runtimes/acp/runtime.ts';
import type { AgentEntry } from '../runtimes/agent-schema.ts';
import type { Discovery } from '../runtimes/discovery/discovery.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Threads } from '../threads/threads.ts';
import type { EventLog } from './event-log.ts';
import type { SchedulePort, WorkflowPort } from './rituals.ts';
import type { Listening, Status } from './views.ts';

/** The person, by whichever way in. */
export const OPERATOR: Initiator = { id: 'operator' };
export const CANCELLED = 'Cancelled by the operator.';

/** All that the procedures act on. */
export interface ApiParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly home: Home;
  readonly mask: Mask;
  readonly roster: Roster;
  readonly router: Router;
  readonly sessions: Sessions;
  readonly questions: Questions;
  readonly orders: StandingOrders;
  readonly threads: Threads;
  readonly events: EventLog;
  readonly history: History;
  readonly identities: Identities;
  readonly secrets: Secrets;
  readonly registries: Registries;
  readonly agents: Registry<AgentEntry>;
  readonly workflows: WorkflowPort;
  readonly schedules: SchedulePort;
  readonly acp: Pick<AcpRuntime, 'presets' | 'install'>;
  readonly discovery: Discovery;
  readonly demo: {
    readonly running: boolean;
    start(url: string): Promise<void>;
    stop(): Promise<void>;
  };
  readonly keychain: Status['keychain'];
  readonly policy: () => Policy;
  readonly warnings: () => readonly string[];
  readonly listening: () => Listening;
  readonly listen: (port: number) => Promise<Listening>;
}
