import { relative, sep } from 'node:path';
import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { realPathOf } from '../sessions/real-path.ts';
import type { SessionRecord, SessionView } from '../sessions/view.ts';
import { OPERATOR, type ApiParts } from './parts.ts';
import { byId, forOperator, found, promptText } from './procedure.ts';
import { localAgent } from './targets.ts';

const SESSIONS_SEARCHED = 1000;
const TRANSCRIPT_PAGE = 2000;
const MAX_COMMENTS = 200;
const MAX_COMMENT_CHARS = 10_000;
const MAX_QUOTED_CHARS = 200;

/** A call that changed files. The transcript has it whole, at `seq`. */
export interface Edit extends Pick<SessionRecord, 'agent' | 'cwd'> {
  readonly session: string;
  readonly seq: number;
  readonly at: number;
  /** As the thread's changes name them. */
  readonly paths: readonly string[];
}

const lineComment = z.strictObject({
  path: z.string(),
  /** `before` is for a line that the thread removed. */
  side: z.enum(['before', 'after']),
  line: z.int().min(1),
  quote: z.string(),
  text: promptText.max(MAX_COMMENT_CHARS),
});
export type LineComment = z.infer<typeof lineComment>;

export const edits = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/threads/{id}/edits',
      summary: 'The calls that edited its files',
    }),
  )
  .input(byId)
  .handler(async ({ context: { parts }, input: { id } }) => {
    const { items, author } = await workIn(parts, id);
    return { items, author: author && { session: author.id, agent: author.agent } };
  });

export const comment = forOperator
  .meta(
    openapi({
      method: 'POST',
      path: '/threads/{id}/comments',
      summary: 'Send comments on lines to its agent, as one follow-up',
    }),
  )
  .input(byId.extend({ comments: z.array(lineComment).min(1).max(MAX_COMMENTS) }))
  .handler(async ({ context: { parts }, input: { id, comments } }): Promise<SessionView> => {
    const author = found((await workIn(parts, id)).author, `session in thread ${id}`);
    const prompt = followUp(comments);
    const session = parts.sessions.get(author.id);
    if (session?.open && author.mode === 'session') {
      await parts.sessions.prompt(session, OPERATOR, prompt);
      return session.view();
    }
    const agent = localAgent(parts, { name: author.agent }, author.namespace);
    const briefed = `${prompt}\n\nThe task for which the changes were made began: ${author.title}`;
    const request = { prompt: briefed, thread: id, mode: 'run', initiator: OPERATOR } as const;
    const { confinement, ceiling } = author;
    return (await parts.sessions.start(agent, { ...request, confinement, ceiling })).view();
  });

/** The author made the latest edit. With no edit, it is the newest session that may write. */
async function workIn(
  { threads, history }: ApiParts,
  id: string,
): Promise<{ items: Edit[]; author?: SessionRecord }> {
  const top = await threads.topOf(id);
  const sessions = await history.sessions({ thread: id, limit: SESSIONS_SEARCHED });
  const each = await Promise.all(sessions.map((session) => editsOf(history, session, top)));
  const items = each.flat().sort((a, b) => a.at - b.at);
  const author =
    sessions.find((session) => session.id === items.at(-1)?.session) ??
    sessions.find(({ approval }) => approval !== 'read-only');
  return { items, author };
}

async function editsOf(
  history: ApiParts['history'],
  { id: session, agent, cwd }: SessionRecord,
  top: string,
): Promise<Edit[]> {
  const byCall = new Map<string, Edit>();
  for (let after: number | undefined = 0; after !== undefined;) {
    const page = await history.transcript(session, { after, limit: TRANSCRIPT_PAGE });
    for (const { event, seq, at } of page) {
      if (event.type !== 'call' || event.status !== 'completed') continue;
      const { id, kind, paths, diffs } = event.call;
      const named = [...(kind === 'edit' ? paths : []), ...diffs.map(({ path }) => path)];
      const within = named.map((path) => relative(top, realPathOf(cwd, path)).replaceAll(sep, '/'));
      if (named.length > 0)
        byCall.set(id, { session, agent, cwd, seq, at, paths: [...new Set(within)] });
    }
    after = page.at(TRANSCRIPT_PAGE - 1)?.seq;
  }
  return [...byCall.values()];
}

function followUp(comments: readonly LineComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, side, line, quote, text }) => {
      const place = side === 'after' ? `${path}:${line}` : `${path}, removed line ${line}`;
      return `${place}\n> ${quote.trim().slice(0, MAX_QUOTED_CHARS)}\n${text.trim()}`;
    });
  const opening = 'Address these review comments. Paths start at the top of the repository.';
  return [opening, ...parts].join('\n\n');
}
