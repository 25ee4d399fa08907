import { z } from 'zod';

// What the schemas of all kinds are made of. A description is shown in forms and in editors.

const MAX_NAME_LENGTH = 64;

export const name = z
  .string()
  .max(MAX_NAME_LENGTH)
  .regex(
    /^[A-Za-z0-9][\w.-]*$/,
    'use letters, digits, ".", "_" and "-"; start with a letter or digit',
  );

/** YAML reads an unquoted `3` or `true` as a number or a boolean; the person meant the text. */
export const text = z
  .union([z.string(), z.number(), z.boolean()], 'expected text, a number, true or false')
  .transform(String);

/** How `${secret:NAME}` and `${VAR}` begin. */
export const REFERENCE = '${';

export const credential = z
  .string()
  .includes(REFERENCE, 'keep the value out of the file: store it in Keys and write ${secret:NAME}')
  .meta({ secret: true });

export const command = z
  .array(text, 'expected a list, such as [my-program, --flag]')
  .refine(([program]) => Boolean(program), 'the list must start with a program');

export const folder = z
  .string()
  .regex(/^(~([/\\]|$)|[/\\]|[A-Za-z]:[/\\])/, 'must be an absolute path or start with ~');

export const environment = z.record(z.string().regex(/^[^=\0]+$/), text).default({});

/** The choices are repeated as metadata, since a JSON Schema cannot see through the pipe. */
export function anyCase<const Value extends string>(
  values: readonly Value[],
  error?: string,
): z.ZodType<Value, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, error))
    .meta({ enum: [...values] });
}

/** Every schema starts with these. */
export const entryFields = {
  name: name.describe("What it is called. In a file, the default is the file's name."),
  enabled: z.boolean().default(true).describe('Turn this off to keep the entry without using it.'),
};

const TRUST_LEVELS = ['community', 'trusted'] as const;
const GRANTS = ['network', 'filesystem', 'secrets'] as const;

/** A kind has trust when its schema has these. The registry does the rest. */
export const trustFields = {
  trust: anyCase(TRUST_LEVELS, 'use community or trusted; builtin is for what ships with Flotilla')
    .default('community')
    .describe('A community entry is neither started nor contacted until you approve it.'),
  grants: z
    .array(anyCase(GRANTS), 'expected a list, such as [network, secrets]')
    .default([])
    .describe(
      'With secrets, the entry may use ${secret:NAME} and ${VAR}. ' +
        'network and filesystem are declared by the entry, and not enforced.',
    ),
};

export interface Trusting {
  readonly trust: (typeof TRUST_LEVELS)[number];
  readonly grants: readonly (typeof GRANTS)[number][];
}
