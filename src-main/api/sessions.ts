import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import * as family from '../sessions/family.ts';
import type { Session } from '../sessions/session.ts';
import { MODES, type SessionView } from '../sessions/view.ts';
import { pastView, revive } from './interrupted.ts';
import { CANCELLED, OPERATOR, type ApiParts } from './parts.ts';
import { byId, forOperator, found, promptText } from './procedure.ts';
import { localAgent } from './targets.ts';

const PAST_SESSIONS_LISTED = 100;
const TRANSCRIPT_PAGE = 2000;

const list = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/sessions',
      summary: 'Live and recent sessions, newest first',
    }),
  )
  .handler(async ({ context: { parts } }): Promise<{ items: SessionView[] }> => {
    const stored = await parts.history.sessions({ limit: PAST_SESSIONS_LISTED });
    const live = parts.sessions.all().map((session) => session.view());
    const byItsId = new Map([...stored.map(pastView), ...live].map((view) => [view.id, view]));
    return { items: [...byItsId.values()].sort((a, b) => b.createdAt - a.createdAt) };
  });

const get = forOperator
  .meta(openapi({ method: 'GET', path: '/sessions/{id}', summary: 'One session' }))
  .input(byId)
  .handler(({ context, input }) => viewOf(context.parts, input.id));

const tree = forOperator
  .meta(
    openapi({ method: 'GET', path: '/sessions/{id}/tree', summary: "Its latest turn's sessions" }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }): Promise<{ items: SessionView[] }> => {
    const { delegation = '' } = await viewOf(parts, id);
    const { sessions: stored = [] } = (await parts.history.tree(delegation, { limit: 0 })) ?? {};
    return { items: stored.map((one) => parts.sessions.get(one.id)?.view() ?? pastView(one)) };
  });

const start = forOperator
  .meta(
    openapi({ method: 'POST', path: '/sessions', summary: 'Start a session with a local agent' }),
  )
  .input(
    z.strictObject({
      agent: z.string(),
      prompt: promptText,
      cwd: z.string().optional(),
      thread: z.string().optional(),
      mode: z.enum(MODES).default('run'),
      paused: z.boolean().optional(),
    }),
  )
  .handler(async ({ context: { parts }, input: { agent, ...request } }): Promise<SessionView> => {
    const definition = localAgent(parts, { name: agent });
    const session = await parts.sessions.start(definition, { ...request, initiator: OPERATOR });
    return session.view();
  });

const scoped = byId.extend({ scope: z.enum(family.SCOPES).default('tree') });

const pause = forOperator
  .meta(openapi({ method: 'POST', path: '/sessions/{id}/pause', summary: 'Hold the next call' }))
  .input(scoped)
  .handler(({ context, input: { id, scope } }) =>
    control(context.parts, id, (session) => family.pause(session, 'person', scope)),
  );

const resume = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/sessions/{id}/resume',
      summary: 'Lift the pause, or bring back an interrupted session',
    }),
  )
  .input(scoped)
  .handler(async ({ context: { parts }, input: { id, scope } }) => {
    const view = await viewOf(parts, id);
    if (view.state === 'interrupted') return (await revive(parts, view)).view();
    return control(parts, id, (session) => family.resume(session, 'person', scope));
  });

const step = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/sessions/{id}/step',
      summary: 'Let exactly one call through',
    }),
  )
  .input(byId.extend({ over: z.boolean().optional() }))
  .handler(({ context, input: { id, over } }) =>
    control(context.parts, id, (session) => family.step(session, 'person', over)),
  );

const cancel = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/sessions/{id}/cancel',
      summary: 'End it and all that it started',
    }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }): Promise<SessionView> => {
    await parts.sessions.get(id)?.end('cancelled', CANCELLED);
    return viewOf(parts, id);
  });

const prompt = forOperator
  .meta(openapi({ method: 'POST', path: '/sessions/{id}/prompt', summary: 'Queue another turn' }))
  .input(byId.extend({ prompt: promptText }))
  .handler(({ context: { parts }, input }) =>
    control(parts, input.id, (session) => parts.sessions.prompt(session, OPERATOR, input.prompt)),
  );

const seq = z.coerce.number<number>().int().min(0);

const transcript = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/sessions/{id}/transcript',
      summary: 'The first entries after a seq, or the last ones before it',
    }),
  )
  .input(
    byId.extend({
      after: seq.default(0),
      before: seq.optional(),
      limit: seq.min(1).max(TRANSCRIPT_PAGE).default(TRANSCRIPT_PAGE),
    }),
  )
  .handler(async ({ context: { parts }, input: { id, before, limit, ...from } }) => {
    const end =
      before === undefined ? undefined : Math.min(before - 1, await parts.history.lastSeq(id));
    const after = Math.max(from.after, (end ?? 0) - limit);
    const read = await parts.history.transcript(id, { after, limit });
    const items = read.filter((entry) => entry.seq <= (end ?? Infinity));
    if (items.length === 0) await viewOf(parts, id);
    return { items, more: items.length === limit };
  });

export const sessions = { list, get, tree, start, pause, resume, step, cancel, prompt, transcript };

export async function control(
  parts: ApiParts,
  id: string,
  act: (session: Session) => unknown,
): Promise<SessionView> {
  const session = parts.sessions.get(id);
  if (!session?.open) {
    const { ending, state } = await viewOf(parts, id);
    throw new Refusal('conflict', `The session is ${ending ? 'ending' : state}.`);
  }
  await act(session);
  return session.view();
}

async function viewOf({ sessions, history }: ApiParts, id: string): Promise<SessionView> {
  return sessions.get(id)?.view() ?? pastView(found(await history.session(id), `session ${id}`));
}
