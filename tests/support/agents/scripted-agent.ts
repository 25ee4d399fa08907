/**
 * A real ACP process whose prompt is a script, one step a line. Any other line is echoed.
 *
 *   say TEXT | env NAME | think-until PATH      no permission needed
 *   read PATH | write PATH TEXT | shell COMMAND done for real, once permitted
 *   tool NAME JSON                              calls Flotilla's /mcp unasked and says the result, on a
 *                                               line of its own; $HANDLE is the last handle seen
 *   lend PATH                                   writes down how to call /mcp as this session
 *   crash | hang | flood | garbage              faults
 *   send UPDATE | ask REQUEST | fail CODE TEXT | stop REASON | recall     raw protocol, for driver tests
 *
 * With SCRIPT in its environment it follows that, whatever the prompt; with SCRIPT_FILE, that file.
 * With CRASH_ON it crashes, until it has been restarted, on a prompt that starts with that text.
 * It speaks JSON-RPC by hand, so that it starts fast and shares no fault with the client's SDK.
 */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

interface Params {
  sessionId?: string;
  prompt?: { text: string }[];
  configId?: string;
  value?: string;
  mcpServers?: { url: string; headers: { name: string; value: string }[] }[];
  _meta?: unknown;
}
interface Permission {
  outcome: { outcome: string; optionId?: string };
}
interface Message {
  id?: string | number;
  method?: string;
  params?: Params;
  result?: Permission;
}

const OPTIONS = [
  { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
  { optionId: 'once', name: 'Allow', kind: 'allow_once' },
  { optionId: 'no', name: 'Reject', kind: 'reject_once' },
];
const CHOICES = { model: ['small', 'large'], mode: ['auto', 'default'] };

const answers = new Map<Message['id'], (result?: Permission) => void>();
const config: Record<string, string | undefined> = { model: 'small', mode: 'auto' };
let sessionId: string | undefined;
let opened: { restored: boolean; meta: unknown } | undefined;
let stopReason: string | undefined;
let hung = false;
let mcpServers: Params['mcpServers'];
let lastHandle = '';
let turn = new AbortController();

const send = (message: object) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const update = (update: unknown) =>
  send({ method: 'session/update', params: { sessionId, update } });
const say = (text: string) =>
  update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const firstWord = (text: string) => (/^(\S*) ?(.*)$/s.exec(text) ?? []).slice(1);

async function ask(request: object) {
  const id = randomUUID();
  const params = { sessionId, options: OPTIONS, ...request };
  send({ id, method: 'session/request_permission', params });
  const answer = await new Promise<Permission | undefined>((done) => answers.set(id, done));
  if (answer?.outcome.outcome === 'cancelled') stopReason = 'cancelled';
  return answer?.outcome.optionId;
}

async function call(details: object, act: () => string | Promise<string>) {
  const toolCallId = randomUUID();
  const progress = (status: string, rawOutput?: string) =>
    update({ sessionUpdate: 'tool_call_update', toolCallId, status, rawOutput });
  update({ sessionUpdate: 'tool_call', toolCallId, status: 'pending', ...details });
  if ((await ask({ toolCall: { toolCallId } })) !== 'once') return progress('failed');
  progress('in_progress');
  try {
    return progress('completed', await act());
  } catch (error) {
    return progress('failed', String(error));
  }
}

/** Like a real agent, it gives the command a process group of its own. */
async function shell(command: string) {
  const child = spawn('sh', ['-c', command], { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data: Buffer) => (output += data.toString()));
  }
  await once(child, 'exit');
  // A background command keeps the pipes open.
  await Promise.race([once(child, 'close'), sleep(20)]);
  if (child.exitCode !== 0) throw new Error(`exit ${String(child.exitCode)}: ${output}`);
  return output;
}

async function tool(rest: string) {
  const [name, json = ''] = firstWord(rest.replaceAll('$HANDLE', lastHandle));
  const [server] = mcpServers ?? [];
  if (!server) throw new Error('no MCP server was given');
  const params = { name, arguments: JSON.parse(json || '{}') as unknown };
  const response = await fetch(server.url, {
    method: 'POST',
    headers: {
      ...Object.fromEntries(server.headers.map(({ name, value }) => [name, value])),
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method: 'tools/call', params }),
    signal: turn.signal,
  });
  const body = await response.text();
  const { result } = JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body) as {
    result?: { structuredContent?: { handle?: string } };
  };
  if (!result) throw new Error(`${response.status}: ${body}`);
  lastHandle = result.structuredContent?.handle ?? lastHandle;
  say(`${JSON.stringify(result.structuredContent ?? result)}\n`);
}

const steps: Record<string, (rest: string) => unknown> = {
  say,
  tool: (rest) =>
    tool(rest).catch((error: unknown) => {
      if (!turn.signal.aborted) throw error;
    }),
  lend: (path) => writeFileSync(path, JSON.stringify(mcpServers?.[0])),
  env: (name) => say(process.env[name] ?? '(unset)'),
  read: (path) =>
    call({ kind: 'read', title: `Read ${path}`, locations: [{ path: resolve(path) }] }, () =>
      readFileSync(path, 'utf8'),
    ),
  write(rest) {
    const [name = '', newText = ''] = firstWord(rest);
    const path = resolve(name);
    const oldText = existsSync(path) ? readFileSync(path, 'utf8') : null;
    const content = [{ type: 'diff', path, oldText, newText }];
    return call({ kind: 'edit', title: `Write ${name}`, content }, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, newText);
      return `Wrote ${name}`;
    });
  },
  shell: (command) =>
    call({ kind: 'execute', title: command, rawInput: { command } }, () => shell(command)),
  async 'think-until'(path) {
    while (!existsSync(path) && !stopReason) await sleep(10);
  },
  crash() {
    process.stderr.write('scripted crash\n');
    process.exit(3);
  },
  hang() {
    hung = true;
    process.on('SIGTERM', () => undefined);
    return new Promise(() => setInterval(() => undefined, 1000));
  },
  async flood() {
    for (;;) if (!say('flood '.repeat(10))) await once(process.stdout, 'drain');
  },
  garbage() {
    process.stdout.write('this is not JSON\n');
    return new Promise(() => undefined);
  },
  send: (json) => update(JSON.parse(json)),
  ask: async (json) => say(`[${(await ask(JSON.parse(json) as object)) ?? 'cancelled'}]`),
  fail(rest) {
    const [code, message] = firstWord(rest);
    throw Object.assign(new Error(message), { code: Number(code) });
  },
  stop: (reason) => (stopReason = reason),
  recall: () => say(JSON.stringify({ sessionId, config, ...opened })),
};

function configOptions() {
  return Object.entries(CHOICES).map(([id, values]) => ({
    id,
    name: id,
    type: 'select',
    currentValue: config[id],
    options: values.map((value) => ({ value, name: value })),
  }));
}

function open(params: Params) {
  ({ mcpServers } = params);
  sessionId = params.sessionId ?? randomUUID();
  opened = { restored: params.sessionId !== undefined, meta: params._meta };
  if (opened.restored) say('replayed history');
  return { sessionId, configOptions: configOptions() };
}

const methods: Record<string, (params: Params) => unknown> = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
  }),
  'session/new': open,
  'session/load': open,
  'session/set_config_option'({ configId = '', value }) {
    config[configId] = value;
    return { configOptions: configOptions() };
  },
  'session/cancel'() {
    stopReason = 'cancelled';
    turn.abort();
  },
  async 'session/prompt'({ prompt = [] }) {
    stopReason = undefined;
    turn = new AbortController();
    const { SCRIPT, SCRIPT_FILE, CRASH_ON } = process.env;
    const fixed = SCRIPT_FILE ? readFileSync(SCRIPT_FILE, 'utf8') : SCRIPT;
    const script = fixed ?? prompt.map(({ text }) => text).join('\n');
    if (CRASH_ON && script.startsWith(CRASH_ON) && !opened?.restored) steps.crash?.('');
    for (const line of script.split(/\r?\n/)) {
      if (line.startsWith('(From Flotilla:')) continue;
      const [name = '', rest = ''] = firstWord(line);
      await (Object.hasOwn(steps, name) ? steps[name]?.(rest) : say(line));
      if (stopReason as string | undefined) break;
    }
    return { stopReason: (stopReason as string | undefined) ?? 'end_turn' };
  },
};

async function handle({ id, method, params = {}, result }: Message) {
  if (method === undefined) return answers.get(id)?.(result);
  try {
    const result = (await methods[method]?.(params)) ?? {};
    if (id !== undefined) send({ id, result });
  } catch (error) {
    const { code, message } = error as Error & { code?: unknown };
    send({ id, error: { code: typeof code === 'number' ? code : -32603, message } });
  }
}

process.stdout.on('error', () => process.exit(1));
createInterface(process.stdin)
  .on('line', (line) => void handle(JSON.parse(line) as Message))
  .on('close', () => hung || process.exit(0));
