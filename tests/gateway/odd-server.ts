/**
 * A stdio server for what the reference servers will not do, and with the tools that the
 * conformance suite expects. It notes its starts and cancellations in the file $DIARY.
 */
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

interface Params {
  name: string;
  arguments: { path: string };
  protocolVersion: string;
  _meta?: { progressToken?: unknown };
}

const { DIARY, TOKEN = '', FAULT } = process.env;
const note = (line: string) => DIARY && appendFileSync(DIARY, `${line}\n`);
const send = (message: object) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const text = (said: unknown) => ({ type: 'text', text: String(said) });
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const resource = {
  type: 'resource',
  resource: { uri: 'test://a', mimeType: 'text/plain', text: 'a' },
};
const says = (...content: object[]) => ({ content });

const tools: Record<string, (params: Params) => unknown> = {
  pid: () => says(text(process.pid)),
  'dotted.name': () => says(text('dots')),
  crash() {
    console.error(`out of luck with ${TOKEN}`);
    process.exit(3);
  },
  flood: () => says(text('x'.repeat(33 * 1024 * 1024))),
  fail() {
    throw new Error(`${TOKEN} was refused`);
  },
  async wait({ arguments: { path } }) {
    note('waiting');
    while (!existsSync(path)) await sleep(10);
    return says(text(process.pid));
  },
  grow() {
    tools.grown = () => says(text('new'));
    send({ method: 'notifications/tools/list_changed' });
    return says(text('grew'));
  },
  test_simple_text: () => says(text('simple')),
  test_image_content: () => says(image),
  test_audio_content: () => says({ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }),
  test_embedded_resource: () => says(resource),
  test_multiple_content_types: () => says(text('mixed'), image, resource),
  test_error_handling: () => ({ ...says(text('it failed')), isError: true }),
  async test_tool_with_progress({ _meta }) {
    for (const progress of [0, 50, 100]) {
      send({ method: 'notifications/progress', params: { ..._meta, progress, total: 100 } });
      await sleep(20);
    }
    return says(text('done'));
  },
  json_schema_2020_12_tool: () => says(),
};
const inputSchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { type: 'object' } },
  properties: { path: { type: 'string' }, address: { $ref: '#/$defs/address' } },
  additionalProperties: false,
};

const methods: Record<string, (params: Params) => unknown> = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'odd', version: '1' },
  }),
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({ name, description: name, inputSchema })),
  }),
  'tools/call': (params) => tools[params.name]?.(params),
  'notifications/cancelled': () => note('cancelled'),
};

async function answer(line: string) {
  const { id, method, params } = JSON.parse(line) as {
    id?: number;
    method: string;
    params: Params;
  };
  try {
    const result = await methods[method]?.(params);
    if (id !== undefined) send({ id, result });
  } catch (error) {
    send({ id, error: { code: -32000, message: String(error) } });
  }
}

note(`started ${process.pid}`);
console.log('A banner on the wrong stream\n{"level":"info"}');
createInterface({ input: process.stdin })
  .on('line', (line) => FAULT === 'mute' || void answer(line))
  .on('close', () => process.exit());
