import { memberOf, type Schema } from './schema.ts';

/** Why an entry was refused, and where to say so. */
export interface FormFault {
  readonly message: string;
  /** The dotted path of the form's field that it is about. */
  readonly field?: string;
  readonly line?: number;
}

/** Reads "line N: ", which starts a refusal of text, and follows the file's name on a row. */
export function textFault(message: string): FormFault {
  const line = /^(?:[^:]*, )?line (\d+): /.exec(message)?.[1];
  return { message, line: line === undefined ? undefined : Number(line) };
}

/** Reads "a.b[0].c: cause". What is wrong inside a plain list or map is shown on the whole. */
export function formFault(refusal: string, root: Schema): FormFault {
  const message = refusal.replace(/^line \d+: /, '');
  const [, path = '', cause = ''] = /^([\w$]+(?:\.[\w$]+|\[.*?\])*): (.*)$/s.exec(message) ?? [];
  const steps = path.split(/[.[\]"]+/).filter(Boolean);
  let schema: Schema | undefined = root;
  let depth = 0;
  for (const [index, step] of steps.entries()) {
    if (!schema) break;
    const property: Schema | undefined = schema.properties?.[step];
    if (property) depth = index + 1;
    schema = schema.properties ? property : memberOf(schema);
  }
  if (depth === 0) return { message };
  const field = steps.slice(0, depth).join('.');
  return { field, message: depth === steps.length ? cause : message };
}
