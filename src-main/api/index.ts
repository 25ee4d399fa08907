import { os, type RouterClient } from '@orpc/server';
import { changes } from './changes.ts';
import { delegations } from './delegations.ts';
import { demo } from './demo.ts';
import { inbox } from './inbox.ts';
import { keys, secrets } from './keys.ts';
import { controlPlaneState, lobby } from './lobby.ts';
import { breakpoints, grants } from './orders.ts';
import type { ApiParts } from './parts.ts';
import type { Caller } from './procedure.ts';
import { presets } from './presets.ts';
import { registryProcedures } from './registries.ts';
import { sessions } from './sessions.ts';
import { cancelAll, pauseAll, resumeAll, status } from './status.ts';
import { threads } from './threads.ts';

/** The one table of procedures, which the window, the tray and REST all call. */
const procedures = {
  status,
  changes,
  lobby,
  controlPlaneState,
  pauseAll,
  resumeAll,
  cancelAll,
  sessions,
  delegations,
  inbox,
  breakpoints,
  grants,
  threads,
  keys,
  secrets,
  agents: registryProcedures('agents', ({ agents }) => agents),
  presets,
  demo,
};

export type Api = ReturnType<typeof createApi>;
export type ApiClient = RouterClient<typeof procedures>;

/** Binds the procedures to one fleet, so that a way in has only to say who calls. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- oRPC infers it
export function createApi(parts: ApiParts) {
  return os
    .$context<{ readonly caller: Caller }>()
    .use(({ next }) => next({ context: { parts } }))
    .router(procedures);
}

export type { Caller };
