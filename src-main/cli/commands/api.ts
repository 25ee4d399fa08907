import type { Command } from 'commander';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { eventsIn } from '../event-stream.ts';
import { pairIn, readSecret, readText, readValue, secretInArguments, STDIN } from '../input.ts';
import { servedOperations, type Field, type Operation } from '../operations.ts';
import { exitWithReader, print, report, reportList, type Format } from '../output.ts';
import { printFile } from '../print-file.ts';
import { printableJson } from '../printable.ts';
import { command } from '../program.ts';
import { send } from '../request.ts';
import { suggestion } from '../suggestion.ts';

const PATH_FIELD = /\{(\w+)\}/g;
const ABOUT = `
With no operation, or the start of a name such as "threads", it lists them. The values of the
path come first, with ids whole; other fields are NAME=VALUE. A value is text where the operation
takes text, and otherwise JSON. The value - is read from stdin.`;

interface Options extends Format {
  readonly describe?: boolean;
  readonly body?: string;
}

export function addApiCommand(program: Command): void {
  command(
    program,
    'api [operation] [values...]',
    'call any operation of the API',
    'api',
    'api rituals.runs --describe',
    'api rituals.runs unit=schedules limit=5',
    'api rituals.runSchedule triage',
    `api delegations.create 'target={"name":"coder"}' prompt=- < prompt.md`,
  )
    .option('--describe', 'show its fields, and call nothing')
    .option('--body <file>', 'take fields from a JSON object in this file; - is stdin')
    .addHelpText('after', ABOUT)
    .action(async (name: string | undefined, values: string[], options: Options) => {
      const all = await servedOperations();
      const operation = all.find((each) => each.name === name);
      if (!operation) await list(all, name ?? '', values, options);
      else if (options.describe) report(options, operation, describe(operation));
      else await call(operation, values, options);
    });
}

async function list(
  all: Operation[],
  start: string,
  values: string[],
  format: Format,
): Promise<void> {
  const items = all.filter(({ name }) => start === '' || name.startsWith(`${start}.`));
  if (items.length === 0 || values.length > 0) {
    const hint = await suggestion(
      items.length > 0 ? `${start}.${values[0]}` : start,
      all.map(({ name }) => name),
    );
    throw new Refusal('not-found', `There is no operation "${start}".${hint}`);
  }
  reportList(format, { items }, { OPERATION: usageOf, DOES: ({ summary }) => summary }, '');
}

function usageOf({ name, fields }: Operation): string {
  return [
    name,
    ...fields.filter(({ inPath }) => inPath).map((field) => field.name.toUpperCase()),
  ].join(' ');
}

function describe(operation: Operation): string {
  const { summary = '', method, path, fields, open } = operation;
  return [
    `flotilla api ${usageOf(operation)}`,
    `${summary} (${method} /api${path})`,
    ...fields
      .filter(({ inPath }) => !inPath)
      .map(
        ({ name, required, schema }) =>
          `  ${name}${required ? ' (required)' : ''}: ${JSON.stringify(schema)}`,
      ),
    ...(open ? ["  and the entry's own fields"] : []),
  ].join('\n');
}

async function call(operation: Operation, values: string[], options: Options): Promise<void> {
  const rest = [...values];
  const path = operation.path.replace(PATH_FIELD, (_, name: string) => {
    const value = rest.shift();
    if (value === undefined)
      throw new Refusal('invalid', `Usage: flotilla api ${usageOf(operation)}`);
    return encodeURIComponent(value.startsWith(`${name}=`) ? pairIn(value)[1] : value);
  });
  const input = new Map(options.body === undefined ? [] : await fieldsIn(options.body));
  for (const [name, text] of rest.map(pairIn)) {
    input.set(name, await valueOf(await fieldOf(operation, name), text));
  }

  exitWithReader();
  const response = await send(operation.method, path, Object.fromEntries(input));
  if (response.headers['content-type'] !== 'text/event-stream') await printFile(response);
  else for await (const event of eventsIn(response)) print(printableJson(event));
}

/** Most operations pass over a field that they do not know, so a slip would go unnoticed. */
async function fieldOf(
  { name: operation, fields, open }: Operation,
  name: string,
): Promise<Field | undefined> {
  const others = fields.filter(({ inPath }) => !inPath);
  const field = others.find((each) => each.name === name);
  if (field || open) return field;
  const hint = await suggestion(
    name,
    others.map((each) => each.name),
  );
  throw new Refusal('invalid', `${operation} has no field "${name}".${hint}`);
}

async function valueOf(field: Field | undefined, typed: string): Promise<unknown> {
  const { type, anyOf = [], writeOnly } = field?.schema ?? {};
  if (writeOnly && typed !== STDIN) throw secretInArguments();
  const text = typed !== STDIN ? typed : await (writeOnly ? readSecret() : readValue());
  const types = [type, ...anyOf.map((each) => (typeof each === 'object' ? each.type : undefined))];
  if (types.flat().includes('string')) return text;
  try {
    return JSON.parse(text) as unknown;
  } catch {
    // The fleet says what it expected, if that was no text.
    return text;
  }
}

async function fieldsIn(file: string): Promise<[string, unknown][]> {
  const text = await readText(file);
  try {
    const body: unknown = JSON.parse(text);
    if (body?.constructor !== Object) throw new Error('it holds something else');
    return Object.entries(body);
  } catch (error) {
    throw new Refusal('invalid', `The body is no JSON object: ${messageOf(error)}`);
  }
}
