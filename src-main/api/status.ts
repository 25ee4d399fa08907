import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { Refusal } from '../base/refusal.ts';
import type { SessionState } from '../sessions/view.ts';
import type { ApiParts } from './parts.ts';
import { forOperator } from './procedure.ts';
import type { Activity, Status } from './views.ts';

const AT_REST: ReadonlySet<SessionState> = new Set(['idle', 'paused']);

export const status = {
  get: forOperator
    .route({ method: 'GET', path: '/status', summary: 'The fleet at a glance' })
    .handler(({ context }): Status => statusOf(context.parts)),

  listen: forOperator
    .route({ method: 'POST', path: '/listen', summary: 'Try another port' })
    .input(z.object({ port: z.int().min(1).max(65535) }))
    .handler(async ({ context: { parts }, input }): Promise<Status> => {
      const { ok, port } = parts.listening();
      if (ok) throw new Refusal('conflict', `Flotilla already listens on port ${port}.`);
      await parts.listen(input.port);
      return statusOf(parts);
    }),
};

export const pauseAll = forOperator
  .route({ method: 'POST', path: '/pause-all', summary: 'Pause every session, and new ones' })
  .handler(({ context: { parts } }): Status => {
    parts.sessions.pauseAll();
    return statusOf(parts);
  });

export const resumeAll = forOperator
  .route({ method: 'POST', path: '/resume-all', summary: 'Lift every pause' })
  .handler(({ context: { parts } }): Status => {
    parts.sessions.resumeAll();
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
  const ungatedWork = router
    .live()
    .filter(({ member }) => member?.kind === 'dial-in')
    .toArray().length;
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

function activityOf({ sessions }: ApiParts, ungatedWork: number): Activity {
  const views = sessions.all().map((session) => session.view());
  if (views.some(({ held }) => held.some((hold) => hold.needsApproval))) return 'needs-you';
  if (ungatedWork > 0 || views.some(({ state }) => !AT_REST.has(state))) return 'working';
  return sessions.pausedAll || views.some(({ state }) => state === 'paused') ? 'paused' : 'idle';
}
