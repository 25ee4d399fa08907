import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';
import type { Session } from '../sessions/session.ts';
import type { Thread } from '../threads/thread.ts';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';

const list = forOperator
  .route({ method: 'GET', path: '/threads', summary: 'The worktrees that Flotilla made' })
  .handler(async ({ context: { parts } }) => ({ items: await parts.threads.worktrees() }));

const get = forOperator
  .route({ method: 'GET', path: '/threads/{id}', summary: 'One thread' })
  .input(byId)
  .handler(({ context, input }) => threadOf(context.parts, input.id));

const changes = forOperator
  .route({ method: 'GET', path: '/threads/{id}/changes', summary: 'What it changed, by file' })
  .input(byId)
  .handler(({ context, input }) => context.parts.threads.changes(input.id));

const merge = forOperator
  .route({
    method: 'POST',
    path: '/threads/{id}/merge',
    summary: 'Bring its changes into the folder that it was forked from',
  })
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const working = (await sessionsIn(parts, id)).find(({ hasWork }) => hasWork);
    if (working) throw inUse(working, 'has a turn in progress', 'Let it finish or cancel it');
    return parts.threads.merge(id);
  });

const remove = forOperator
  .route({
    method: 'DELETE',
    path: '/threads/{id}',
    summary: 'Remove a worktree, if nothing in it would be lost',
  })
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const [live] = await sessionsIn(parts, id);
    if (live) throw inUse(live, 'is still open', 'End it');
    return parts.threads.remove(id);
  });

export const threads = { list, get, changes, merge, remove };

async function threadOf(parts: ApiParts, id: string): Promise<Thread> {
  return found(await parts.threads.get(id), `thread ${id}`);
}

/** By folder, so as to find a session that was started in the worktree on a thread of its own. */
async function sessionsIn(parts: ApiParts, id: string): Promise<Session[]> {
  const { worktree } = await threadOf(parts, id);
  return parts.sessions.all().filter((session) => {
    const { live, thread, cwd } = session.view();
    return worktree !== undefined && live && (thread === id || isInside(worktree.root, cwd));
  });
}

function inUse(session: Session, state: string, advice: string): Refusal {
  const { id, agent } = session.view();
  return new Refusal(
    'conflict',
    `Session ${id} (${agent}) ${state} in this thread. ${advice} first.`,
  );
}
