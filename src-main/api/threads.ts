import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';
import { realPathOf } from '../sessions/real-path.ts';
import type { Session } from '../sessions/session.ts';
import type { Thread } from '../threads/thread.ts';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';
import { comment, edits } from './review.ts';

const WAIT = 'Let it finish or cancel it';

const list = forOperator
  .meta(openapi({ method: 'GET', path: '/threads', summary: 'The worktrees that Flotilla made' }))
  .handler(async ({ context: { parts } }) => ({ items: await parts.threads.worktrees() }));

const get = forOperator
  .meta(openapi({ method: 'GET', path: '/threads/{id}', summary: 'One thread' }))
  .input(byId)
  .handler(({ context, input }) => threadOf(context.parts, input.id));

const changes = forOperator
  .meta(
    openapi({ method: 'GET', path: '/threads/{id}/changes', summary: 'What it changed, by file' }),
  )
  .input(byId)
  .handler(({ context, input }) => context.parts.threads.changes(input.id));

const merge = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/threads/{id}/merge',
      summary: 'Bring its changes into the folder that it was forked from',
    }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const working = (await sessionsIn(parts, id)).find(({ hasWork }) => hasWork);
    if (working) throw inUse(working, 'has a turn in progress in this thread', WAIT);
    const { origin } = (await threadOf(parts, id)).worktree ?? {};
    const writer = origin && writerIn(parts, origin);
    if (writer) throw inUse(writer, `is writing in ${origin}`, WAIT);
    return parts.threads.merge(id);
  });

const remove = forOperator
  .meta(
    openapi({
      method: 'DELETE',
      path: '/threads/{id}',
      summary: 'Remove a worktree, if nothing in it would be lost',
    }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    await requireVacant(parts, id);
    return parts.threads.remove(id);
  });

const keep = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/threads/{id}/keep',
      summary: 'Commit its work on its branch, and remove only the worktree',
    }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    await requireVacant(parts, id);
    return parts.threads.keepBranch(id);
  });

const discard = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/threads/{id}/discard',
      summary: 'Delete a worktree and its branch, with all the work in them',
    }),
  )
  .input(byId.extend({ confirm: z.literal(true, 'must be true, as this deletes work for good') }))
  .handler(async ({ context: { parts }, input: { id } }) => {
    await requireVacant(parts, id);
    return parts.threads.discard(id);
  });

export const threads = { list, get, changes, merge, remove, keep, discard, edits, comment };

async function requireVacant(parts: ApiParts, id: string): Promise<void> {
  const [live] = await sessionsIn(parts, id);
  if (live) throw inUse(live, 'is still open in this thread', 'End it');
}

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

function writerIn({ sessions }: ApiParts, folder: string): Session | undefined {
  return sessions
    .all()
    .find(({ checkpoint, cwd }) => checkpoint.writing && isInside(folder, realPathOf(cwd, '.')));
}

function inUse({ id, agent }: Session, state: string, advice: string): Refusal {
  return new Refusal('conflict', `Session ${id} (${agent.name}) ${state}. ${advice} first.`);
}
