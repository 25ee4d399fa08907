import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../base/home.ts';
import type { Log } from '../base/log.ts';
import { messageOf } from '../base/refusal.ts';

const FOLDER = '.schemas';

/** Draft 7 is what editors' YAML support reads. */
export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-07', unrepresentable: 'any' });
}

/** The comment by which an editor finds a file's schema, with no setting of its own. */
export function schemaComment(unit: string): string {
  return `# yaml-language-server: $schema=../${FOLDER}/${unit}.json\n`;
}

/** Only editors need the schemas, so a failure is no more than logged. */
export async function publishSchemas(
  kinds: readonly { readonly unit: string; readonly schema: z.ZodType }[],
  { home, log }: { readonly home: Home; readonly log: Log },
): Promise<void> {
  for (const { unit, schema } of kinds) {
    await publishSchema(home.workspace, unit, schema).catch((error: unknown) =>
      log.warn(`Cannot publish the schema of ${unit}: ${messageOf(error)}`),
    );
  }
}

/** The schema belongs to this version of Flotilla, so it keeps itself out of git. */
async function publishSchema(workspace: string, unit: string, schema: z.ZodType): Promise<void> {
  const folder = join(workspace, FOLDER);
  const whole = jsonSchemaOf(schema);
  const ofFile = { ...whole, required: whole.required?.filter((field) => field !== 'name') };
  const text = `${JSON.stringify(ofFile, null, 2)}\n`;
  const file = join(folder, `${unit}.json`);
  if ((await readFile(file, 'utf8').catch(() => undefined)) === text) return;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, '.gitignore'), '*\n');
  await writeFile(file, text);
}
