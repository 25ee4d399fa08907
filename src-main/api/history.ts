import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { AgentHealth, RunPage } from '../history/views.ts';
import { csvOf, markdownOf } from './exports.ts';
import { filterSchema } from './history-filter.ts';
import { answersWith } from './openapi.ts';
import type { ApiParts } from './parts.ts';
import { byId, forOperator, found } from './procedure.ts';

const ENTRIES_PER_PAGE = 2000;
const MAX_EXPORTED_ENTRIES = 100_000;
const MAX_EXPORTED_ROWS = 10_000;

const health = forOperator
  .meta(
    openapi({ method: 'GET', path: '/history/health', summary: 'How each agent has been doing' }),
  )
  .input(z.object({ agent: z.string().optional() }))
  .handler(async ({ context: { parts }, input }): Promise<{ items: AgentHealth[] }> => ({
    items: await parts.history.health(input.agent),
  }));

const run = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/history/runs/{id}',
      summary: "A delegation's tree, for replay",
    }),
  )
  .input(byId.extend({ after: z.coerce.number<number>().int().min(0).default(0) }))
  .handler(({ context, input }) => pageOf(context.parts, input.id, input.after, ENTRIES_PER_PAGE));

const exportRun = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/history/runs/{id}/export',
      summary: 'A tree as a file',
      spec: answersWith('The file.', 'text/markdown', 'application/json'),
    }),
  )
  .input(byId.extend({ format: z.enum(['markdown', 'json']).default('markdown') }))
  .handler(async ({ context, input: { id, format } }): Promise<File> => {
    const page = await pageOf(context.parts, id, 0, MAX_EXPORTED_ENTRIES);
    if (page.more) {
      const cause = `The run has over ${MAX_EXPORTED_ENTRIES} entries.`;
      throw new Refusal('invalid', `${cause} Read it by the page, at /api/history/runs/${id}.`);
    }
    const { rootId, delegations, sessions, entries } = page;
    if (format === 'markdown') {
      return new File([markdownOf(page)], `run-${rootId}.md`, { type: 'text/markdown' });
    }
    const json = JSON.stringify({ rootId, delegations, sessions, entries }, undefined, 2);
    return new File([json], `run-${rootId}.json`, { type: 'application/json' });
  });

const exportList = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/history/export',
      summary: 'The newest matches as CSV',
      spec: answersWith('The file.', 'text/csv'),
    }),
  )
  .input(filterSchema)
  .handler(async ({ context, input }): Promise<File> => {
    const query = { ...input, limit: MAX_EXPORTED_ROWS, excerpts: true };
    const rows = await context.parts.history.delegations(query);
    const name =
      rows.length < MAX_EXPORTED_ROWS ? 'delegations' : `newest-${rows.length}-delegations`;
    return new File([csvOf(rows)], `${name}.csv`, { type: 'text/csv' });
  });

export const history = { health, run, exportRun, exportList };

async function pageOf(parts: ApiParts, id: string, after: number, limit: number): Promise<RunPage> {
  return found(await parts.history.tree(id, { after, limit }), `delegation ${id}`);
}
