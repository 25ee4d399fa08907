import type { IncomingMessage } from 'node:http';
import { notRunning, readAdminFile } from '../base/admin-file.ts';
import { homeFrom } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';

// An `import` of it would load undici, as `fetch` does, which takes as long as starting Node.
const http = process.getBuiltinModule('node:http');

const UNAUTHORIZED = 401;
const NOT_FOUND = 404;
const FIRST_ERROR = 400;

export interface Items<Item> {
  readonly items: Item[];
}

/** A path with each value encoded. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function get<Answer>(path: string, query?: object, signal?: AbortSignal): Promise<Answer> {
  return request('GET', path, query, signal);
}

export function post<Answer>(path: string, body?: object): Promise<Answer> {
  return request('POST', path, body);
}

export async function request<Answer>(...call: Parameters<typeof send>): Promise<Answer> {
  return JSON.parse((await responseText(await send(...call))) || 'null') as Answer;
}

/** For `catch`: gives nothing where the fleet knows of no such thing. */
export function unlessNotFound(error: unknown): undefined {
  if (error instanceof Refusal && error.kind === 'not-found') return undefined;
  throw error;
}

/** Calls the fleet that runs for this `FLOTILLA_HOME`. A GET's input goes in its query. */
export async function send(
  method: string,
  path: string,
  input: object = {},
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const home = homeFrom(process.env);
  const { url, key = process.env.FLOTILLA_ADMIN_KEY ?? '' } = await readAdminFile(home);
  const [query, body] = method === 'GET' ? [queryOf(input), ''] : ['', JSON.stringify(input)];
  const headers = { authorization: `Bearer ${key}`, 'content-length': Buffer.byteLength(body) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    http
      .request(url, { method, path: `/api${path}${query}`, headers, signal, agent: false }, resolve)
      .on('error', ({ code }: NodeJS.ErrnoException) => {
        reject(code === 'ECONNREFUSED' ? notRunning(home) : connectionLost());
      })
      .end(body);
  });
  if (Number(response.statusCode) < FIRST_ERROR) return response;
  throw await refusalIn(response, url);
}

export async function* piecesOf(response: IncomingMessage): AsyncGenerator<string> {
  try {
    yield* response.setEncoding('utf8') as AsyncIterable<string>;
  } catch {
    throw connectionLost();
  }
}

export async function responseText(response: IncomingMessage): Promise<string> {
  return (await Array.fromAsync(piecesOf(response))).join('');
}

export function connectionLost(): Refusal {
  return new Refusal('unreachable', 'The connection to Flotilla was lost. Has it quit?');
}

function queryOf(input: object): string {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given as [string, string][]).toString()}` : '';
}

async function refusalIn(response: IncomingMessage, url: string): Promise<Refusal> {
  const { statusCode, headers } = response;
  const text = await responseText(response);
  if (statusCode === UNAUTHORIZED) {
    const remedy = 'Set FLOTILLA_ADMIN_KEY to the key that it was started with.';
    return new Refusal('denied', `The Flotilla at ${url} refused the admin key. ${remedy}`);
  }
  const isJson = headers['content-type']?.startsWith('application/json');
  const { message } = (isJson ? JSON.parse(text) : {}) as { message?: string };
  const kind = statusCode === NOT_FOUND ? 'not-found' : 'unavailable';
  return new Refusal(kind, message ?? `${url} answered with status ${statusCode}.`);
}
