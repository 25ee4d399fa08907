import { z } from 'zod';
import {
  command,
  entryFields,
  environment,
  folder,
  REFERENCE,
  text,
  trustFields,
} from '../../base/fields.ts';
import { httpUrl } from '../../base/http-url.ts';

export const UNIT = 'mcp-servers';

/** Leaves room for a tool's name within what models accept. */
const MAX_NAME_LENGTH = 32;
const MIN_SECS = 0.1;
const MAX_SECS = 24 * 60 * 60;

const seconds = z.number().min(MIN_SECS).max(MAX_SECS);
const names = z.array(text, 'expected a list, such as [one, two]');

/** One file in `workspace/mcp-servers/`. */
export const serverSchema = z
  .strictObject({
    ...entryFields,
    name: entryFields.name
      .max(MAX_NAME_LENGTH)
      .regex(/^(?!.*(\.|__|_$))/, 'it starts its tools\' names, so use no ".", "__" or final "_"'),
    description: z.string().optional().describe('What it is for.'),
    command: command
      .optional()
      .describe('The program and its arguments, for a server on stdio. No shell reads them.'),
    env: environment.describe(
      'Variables for the program. A value may use ${secret:NAME} and ${VAR}.',
    ),
    cwd: folder
      .optional()
      .describe("The program's working folder. The default is your home folder."),
    url: httpUrl.optional().describe('The address of a server on Streamable HTTP.'),
    headers: z
      .record(z.string().regex(/^[\w-]+$/), text)
      .refine(
        (headers) =>
          Object.entries(headers).every(
            ([header, value]) => !/^authorization$/i.test(header) || value.includes(REFERENCE),
          ),
        'keep Authorization out of the file: store it in Keys and write Bearer ${secret:NAME}',
      )
      .default({})
      .describe('Sent only to the origin of url. A value may use ${secret:NAME} and ${VAR}.'),
    ...trustFields,
    allowedTools: names.optional().describe('The only tools that agents get. The default is all.'),
    excludeTools: names.default([]).describe('Tools that agents never get.'),
    outsideAgents: names
      .default([])
      .meta({ advanced: true })
      .describe('The primary keys that may use it, by name. Their calls pass no gate.'),
    perSession: z
      .boolean()
      .default(false)
      .describe('Give each session a server of its own, in place of one that all share.'),
    idleSecs: seconds.default(600).describe('Seconds without a call until it is stopped.'),
    startTimeoutSecs: seconds.default(60).describe('Seconds that it may take to become ready.'),
    callTimeoutSecs: seconds
      .default(600)
      .describe('Seconds that a call may go without a result or progress.'),
  })
  .refine(
    ({ command, url }) => !command !== !url,
    'a server needs a "command" or a "url", not both',
  )
  .refine(
    ({ url, env, cwd }) => !url || (cwd === undefined && Object.keys(env).length === 0),
    'only a server with a "command" takes "env" and "cwd"; use "headers"',
  )
  .refine(
    ({ url, headers }) => url !== undefined || Object.keys(headers).length === 0,
    'only a server with a "url" takes "headers"; use "env"',
  )
  .describe('An MCP server whose tools Flotilla offers to agents.');

export type ServerEntry = z.output<typeof serverSchema>;
