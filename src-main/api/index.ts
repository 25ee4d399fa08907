import { os, type RouterClient } from '@orpc/server';
import type { AgentEntry } from '../runtimes/agent-schema.ts';
import { changes } from './changes.ts';
import { delegations } from './delegations.ts';
import { demo } from './demo.ts';
import { events } from './events.ts';
import { history } from './history.ts';
import { inbox } from './inbox.ts';
import { keys, secrets } from './keys.ts';
import { controlPlaneState, lobby } from './lobby.ts';
import { describing } from './openapi.ts';
import { breakpoints, grants } from './orders.ts';
import type { ApiParts } from './parts.ts';
import type { Caller } from './procedure.ts';
import { presets } from './presets.ts';
import { registries, registryProcedures, type RegistryProcedures } from './registries.ts';
import { rituals } from './rituals.ts';
import { sessions } from './sessions.ts';
import { cancelAll, pauseAll, resumeAll, status } from './status.ts';
import { threads } from './threads.ts';
import { wiring } from './wiring.ts';

/** The one table of procedures, which the window, the tray and REST all call. */
const procedures = {
  status,
  changes,
  events,
  lobby,
  controlPlaneState,
  pauseAll,
  resumeAll,
  cancelAll,
  sessions,
  delegations,
  history,
  inbox,
  breakpoints,
  grants,
  threads,
  keys,
  secrets,
  registries,
  agents: registryProcedures<AgentEntry>('agents'),
  rituals,
  wiring,
  presets,
  demo,
};

export type Api = ReturnType<typeof createApi>;
export type ApiClient = RouterClient<typeof procedures & { registry: ByUnit }>;

/** The kinds are known only to the running fleet. */
type ByUnit = Record<string, RegistryProcedures>;

/** Binds the procedures to one fleet, so that a way in has only to say who calls. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- oRPC infers it
export function createApi(parts: ApiParts) {
  const units = parts.registries.all().map(({ kind }) => kind.unit);
  const registry: ByUnit = Object.fromEntries(
    units.map((unit) => [unit, registryProcedures(unit)]),
  );
  const table = { ...procedures, registry };
  // `agents` is only a typed name for `registry.agents`, with the same routes.
  const openapi = describing({ ...table, agents: {} });
  return os
    .$context<{ readonly caller: Caller }>()
    .use(({ next }) => next({ context: { parts } }))
    .router({ ...table, openapi });
}

export type { Caller };
