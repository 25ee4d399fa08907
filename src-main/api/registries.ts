import { basename } from 'node:path';
import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import type { ApiParts } from './parts.ts';
import { byName, forOperator, found, pageLimit } from './procedure.ts';
import { entryIn, itemsOf } from './registry-items.ts';
import type { Item, FileText, TestResult } from './registry-views.ts';

const DEFAULT_CHANGES = 100;

const entry = byName.loose();
const draft = z.object({ name: z.string().default('draft') });
const atRevision = byName.extend({ revision: z.string().optional() });

export const registries = {
  kinds: forOperator
    .meta(
      openapi({
        method: 'GET',
        path: '/registries',
        summary: 'The kinds, with their JSON Schemas',
      }),
    )
    .handler(({ context }) => ({
      items: context.parts.registries.all().map((open) => open.view()),
    })),

  changes: forOperator
    .meta(
      openapi({
        method: 'GET',
        path: '/registries/changes',
        summary: 'Who changed what, newest first',
      }),
    )
    .input(
      z
        .object({
          registry: z.string().optional(),
          name: z.string().optional(),
          limit: pageLimit(DEFAULT_CHANGES),
        })
        .prefault({}),
    )
    .handler(async ({ context, input }) => ({ items: await context.parts.history.changes(input) })),
};

export type RegistryProcedures = ReturnType<typeof registryProcedures<Record<string, unknown>>>;

/** The same procedures for every registry. The registry judges the entries. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- oRPC infers it
export function registryProcedures<Entry = Record<string, unknown>>(unit: string) {
  const [all, one] = [`/${unit}`, `/${unit}/{name}`] as const;
  const upsert = `command.${unit}.upsert` as const;

  /** Where files share a name, gives the one that is in force. */
  const itemOf = async (parts: ApiParts, name: string): Promise<Item<Entry>> => {
    const row = parts.registries.at(unit).registry.row(name);
    const file = row ? basename(row.file) : name;
    const [item] = await itemsOf<Entry>(parts, unit, (other) => basename(other.file) === file);
    return found(item, `entry ${name} in ${unit}`);
  };

  return {
    list: forOperator
      .meta(openapi({ method: 'GET', path: all, summary: `The files in ${unit}` }))
      .handler(async ({ context }) => ({ items: await itemsOf<Entry>(context.parts, unit) })),

    get: forOperator
      .meta(openapi({ method: 'GET', path: one, summary: 'One entry' }))
      .input(byName)
      .handler(({ context, input }) => itemOf(context.parts, input.name)),

    create: forOperator
      .meta(openapi({ method: 'POST', path: all, summary: 'Add an entry' }))
      .input(entry)
      .handler(async ({ context: { parts }, input }) => {
        await parts.bus.command(upsert, { name: input.name, entry: input, expect: 'absent' });
        return itemOf(parts, input.name);
      }),

    // Detailed, or a name in the body would take the place of the one in the path.
    update: forOperator
      .meta(
        openapi({
          method: 'PUT',
          path: one,
          summary: 'Replace an entry',
          inputStructure: 'detailed',
        }),
      )
      .input(z.object({ params: byName, body: atRevision.partial().loose() }))
      .handler(async ({ context: { parts }, input: { params, body } }) => {
        const change = { ...params, entry: entryIn(body), revision: body.revision };
        await parts.bus.command(upsert, { ...change, expect: 'present' });
        return itemOf(parts, params.name);
      }),

    remove: forOperator
      .meta(openapi({ method: 'DELETE', path: one, summary: 'Delete an entry' }))
      .input(byName)
      .handler(async ({ context, input }) => {
        await context.parts.bus.command(`command.${unit}.remove`, input);
        return input;
      }),

    test: forOperator
      .meta(
        openapi({
          method: 'POST',
          path: `${all}/test`,
          summary: 'Connect to an entry, saved or not',
        }),
      )
      .input(draft.loose())
      .handler(async ({ context: { parts }, input, signal }): Promise<TestResult> =>
        parts.mask.data(await parts.registries.at(unit).test(entryIn(input), signal)),
      ),

    approve: forOperator
      .meta(
        openapi({ method: 'POST', path: `${one}/approve`, summary: 'Turn on a community entry' }),
      )
      .input(atRevision)
      .handler(async ({ context: { parts }, input: { name, revision } }) => {
        await parts.registries.at(unit).registry.approveSaved(name, revision);
        return itemOf(parts, name);
      }),

    approveDraft: forOperator
      .meta(
        openapi({
          method: 'POST',
          path: `${all}/approve`,
          summary: 'Approve an entry before saving',
        }),
      )
      .input(entry)
      .handler(async ({ context, input }) => {
        await context.parts.registries.at(unit).approve(entryIn(input));
        return { name: input.name };
      }),

    readSource: forOperator
      .meta(
        openapi({ method: 'GET', path: `${one}/source`, summary: "The text of an entry's file" }),
      )
      .input(byName)
      .handler(async ({ context: { parts }, input }): Promise<FileText> =>
        parts.mask.data(await parts.registries.at(unit).registry.source(input.name)),
      ),

    writeSource: forOperator
      .meta(openapi({ method: 'PUT', path: `${one}/source`, summary: 'Write the text of a file' }))
      .input(atRevision.extend({ text: z.string() }))
      .handler(async ({ context: { parts }, input: { name, text, revision } }) => {
        // The text may rename the entry.
        const file = parts.registries.at(unit).registry.row(name)?.file;
        const expect = revision === undefined ? 'absent' : 'present';
        await parts.bus.command(upsert, { name, entry: text, revision, expect });
        return itemOf(parts, file === undefined ? name : basename(file));
      }),

    parse: forOperator
      .meta(
        openapi({
          method: 'POST',
          path: `${all}/parse`,
          summary: 'Read YAML text, saving nothing',
        }),
      )
      .input(draft.extend({ text: z.string() }))
      .handler(({ context, input }) => ({
        entry: context.parts.registries.at(unit).parse(input.text, input.name),
      })),

    format: forOperator
      .meta(
        openapi({
          method: 'POST',
          path: `${all}/format`,
          summary: 'Write an entry into YAML text',
        }),
      )
      .input(z.object({ text: z.string().default(''), entry: z.looseObject({}) }))
      .handler(({ context, input }) => ({
        text: context.parts.registries.at(unit).format(input.text, input.entry),
      })),
  };
}
