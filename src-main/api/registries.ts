import { z } from 'zod';
import type { Named } from '../registry/entry-file.ts';
import type { Registry, Row } from '../registry/registry.ts';
import type { ApiParts } from './parts.ts';
import { byName, forOperator, found } from './procedure.ts';

/** A registry's row: its last good entry, if it has one, and what is wrong with its file. */
export type Item<Entry> = Partial<Entry> & Omit<Row<Entry>, 'entry'>;

/** What an item has beyond its entry, so that one which was read can be sent back. */
const ROW_FIELDS: ReadonlySet<string> = new Set(['file', 'written', 'error', 'revision']);

export function itemOf<Entry>({ entry, ...row }: Row<Entry>): Item<Entry> {
  return { ...(entry as Partial<Entry>), ...row };
}

/** The same five procedures for every registry. The registrar judges the entries. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- oRPC infers it
export function registryProcedures<Entry extends Named>(
  unit: string,
  registryIn: (parts: ApiParts) => Registry<Entry>,
) {
  const item = (parts: ApiParts, name: string): Item<Entry> =>
    parts.mask.data(itemOf(found(registryIn(parts).row(name), `entry ${name} in ${unit}`)));

  return {
    list: forOperator
      .route({ method: 'GET', path: `/${unit}`, summary: `The files in ${unit}` })
      .handler(({ context: { parts } }) => ({
        items: parts.mask.data(registryIn(parts).rows().map(itemOf)),
      })),

    get: forOperator
      .route({ method: 'GET', path: `/${unit}/{name}`, summary: 'One entry' })
      .input(byName)
      .handler(({ context, input }) => item(context.parts, input.name)),

    create: forOperator
      .route({ method: 'POST', path: `/${unit}`, summary: 'Add an entry' })
      .input(byName.loose())
      .handler(async ({ context: { parts }, input: entry }) => {
        const { name } = entry;
        await parts.bus.command(`command.${unit}.upsert`, { name, entry, expect: 'absent' });
        return item(parts, name);
      }),

    update: forOperator
      .route({ method: 'PUT', path: `/${unit}/{name}`, summary: 'Replace an entry' })
      .input(byName.extend({ revision: z.string().optional() }).loose())
      .handler(async ({ context: { parts }, input }) => {
        const { name, revision } = input;
        const entry = Object.fromEntries(
          Object.entries(input).filter(([key]) => !ROW_FIELDS.has(key)),
        );
        await parts.bus.command(`command.${unit}.upsert`, {
          name,
          entry,
          revision,
          expect: 'present',
        });
        return item(parts, name);
      }),

    remove: forOperator
      .route({ method: 'DELETE', path: `/${unit}/{name}`, summary: 'Delete an entry' })
      .input(byName)
      .handler(async ({ context, input }) => {
        await context.parts.bus.command(`command.${unit}.remove`, input);
        return input;
      }),
  };
}
