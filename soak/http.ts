import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { ADMIN_KEY, type Life } from './machine.ts';
import { inTime } from './patience.ts';
import { demand, Violation } from './report.ts';
import { EDITOR, HOOK } from './workspace.ts';

/** Work that a fault has stopped, in a way that breaks no promise. */
export class Setback extends Error {
  /** With `refused`, Flotilla said no. With `cut off`, nobody knows whether it acted. */
  readonly kind: 'refused' | 'cut off';

  constructor(kind: Setback['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** For `catch`: a setback becomes `undefined`. */
export function shrug(error: unknown): undefined {
  if (!(error instanceof Setback)) throw error;
}

/** `route` is a method and a path below /api, such as `GET /status`. */
export async function rest<Answer>(life: Life, route: string, body?: object): Promise<Answer> {
  const [method = '', path = ''] = route.split(' ');
  return JSON.parse(
    await exchange(life, method, `/api${path}`, bearer(ADMIN_KEY), body && JSON.stringify(body)),
  ) as Answer;
}

/** Calls a tool on /mcp as an outside agent. */
export async function tool<Answer>(life: Life, name: string, input: object): Promise<Answer> {
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  const answer = await exchange(life, 'POST', '/mcp', bearer(EDITOR.key), JSON.stringify(call));
  const { result } = JSON.parse(/^data: (.+)$/m.exec(answer)?.[1] ?? answer) as {
    result?: { isError?: boolean; structuredContent: Answer };
  };
  if (!result || result.isError) throw new Setback('refused', answer);
  return result.structuredContent;
}

/** Posts to the webhook. A delivery with an earlier one's `id` is a repeat. */
export async function deliver<Answer>(life: Life, id: string, message: string): Promise<Answer> {
  const headers = { ...bearer(HOOK.secret), 'idempotency-key': id };
  return JSON.parse(
    await exchange(life, 'POST', `/hooks/${HOOK.name}`, headers, message),
  ) as Answer;
}

function bearer(key: string): OutgoingHttpHeaders {
  return { authorization: `Bearer ${key}` };
}

/** Each has a connection of its own, so that none is open when Flotilla's handles are counted. */
async function exchange(
  life: Life,
  method: string,
  path: string,
  ownHeaders: OutgoingHttpHeaders,
  body?: string,
): Promise<string> {
  const headers = {
    ...ownHeaders,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const sent = request(life.url + path, { method, headers, agent: false });
  const received = (async () => {
    sent.on('error', () => undefined).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return { status: response.statusCode, answer: await text(response) };
  })().catch((error: unknown) => {
    const message = `${method} ${path}: ${String(error)}`;
    throw life.doomed ? new Setback('cut off', message) : new Violation('keeps working', message);
  });
  const { status, answer } = await inTime('keeps working', `No answer to ${path}`, received);
  const message = `${method} ${path}: ${String(status)} ${answer}`;
  demand(status !== 500, 'keeps working', message);
  if (status !== 200 && status !== 202) throw new Setback('refused', message);
  return answer;
}
