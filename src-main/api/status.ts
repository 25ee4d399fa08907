import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { Refusal } from '../base/refusal.ts';
import { isHeld, isUngated } from '../sessions/family.ts';
import { AT_REST } from '../sessions/state.ts';
import { inboxOf } from './inbox.ts';
import { CANCELLED, OPERATOR, type ApiParts } from './parts.ts';
import { forOperator } from './procedure.ts';
import type { Activity, Status } from './views.ts';

export const status = {
  get: forOperator
    .meta(openapi({ method: 'GET', path: '/status', summary: 'The fleet at a glance' }))
    .handler(({ context }): Status => statusOf(context.parts)),

  listen: forOperator
    .meta(openapi({ method: 'POST', path: '/listen', summary: 'Try another port' }))
    .input(z.object({ port: z.int().min(1).max(65535) }))
    .handler(async ({ context: { parts }, input }): Promise<Status> => {
      const { ok, port } = parts.listening();
      if (ok) throw new Refusal('conflict', `Flotilla already listens on port ${port}.`);
      await parts.listen(input.port);
      return statusOf(parts);
    }),
};

export const pauseAll = forOperator
  .meta(
    openapi({ method: 'POST', path: '/pause-all', summary: 'Pause every session, and new ones' }),
  )
  .handler(({ context: { parts } }): Status => {
    parts.sessions.pauseAll();
    return statusOf(parts);
  });

export const resumeAll = forOperator
  .meta(openapi({ method: 'POST', path: '/resume-all', summary: 'Lift every pause' }))
  .handler(({ context: { parts } }): Status => {
    parts.sessions.resumeAll();
    return statusOf(parts);
  });

export const cancelAll = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/cancel-all',
      summary: 'Cancel all work, and end every session',
    }),
  )
  .handler(async ({ context: { parts } }): Promise<Status> => {
    const { sessions, router } = parts;
    const ended = sessions.endAll('cancelled', CANCELLED);
    for (const work of router.live()) {
      if (work.member?.kind !== 'local') router.cancel(work, OPERATOR, CANCELLED);
    }
    await ended;
    return statusOf(parts);
  });

/** The server's address, for what cannot work without one. */
export function requireUrl({ listening }: ApiParts): string {
  const current = listening();
  if (current.ok) return current.url;
  throw new Refusal('unavailable', `${current.error} Choose another port first.`);
}

function statusOf(parts: ApiParts): Status {
  const { router, sessions, history } = parts;
  const ungatedWork = router.live().filter(isUngated).toArray().length;
  return {
    version: manifest.version,
    workspace: parts.home.workspace,
    listening: parts.listening(),
    keychain: parts.keychain,
    activity: activityOf(parts, ungatedWork),
    pausedAll: sessions.pausedAll,
    liveWork: router.liveCount,
    ungatedWork,
    demoRunning: parts.demo.running,
    warnings: [...parts.warnings(), ...(history.problem === undefined ? [] : [history.problem])],
  };
}

function activityOf(parts: ApiParts, ungatedWork: number): Activity {
  // A result is news, and nothing waits on it.
  if (inboxOf(parts).some(({ kind }) => kind !== 'result')) return 'needs-you';
  const states = parts.sessions
    .all()
    .map((session) => (isHeld(session) ? 'paused' : session.ownState));
  if (ungatedWork > 0 || states.some((state) => !AT_REST.has(state))) return 'working';
  return parts.sessions.pausedAll || states.includes('paused') ? 'paused' : 'idle';
}
