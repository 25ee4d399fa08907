/** `flotilla/client`: joins Flotilla, or any other server of the openab-cp protocol. */
import { Membership } from './membership.ts';
import { settingsOf } from './settings.ts';
import type { Agent, JoinOptions, Work, WorkerOptions } from './types.ts';

export { CheckpointDenied, FleetError } from './errors.ts';
export type * from './types.ts';

/** Takes tasks until it is closed. Resolves once it has joined, and keeps trying until then. */
export async function joinAsWorker(work: Work, options: WorkerOptions = {}): Promise<Agent> {
  const membership = new Membership(settingsOf('worker', options), options, work);
  await membership.joined;
  return membership;
}

/** Hands out work, and takes none. Resolves once it has joined, and keeps trying until then. */
export async function joinAsPrimary(options: JoinOptions = {}): Promise<Agent> {
  const membership = new Membership(settingsOf('primary', { ...options, capacity: 0 }), options);
  await membership.joined;
  return membership;
}
