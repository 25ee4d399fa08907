import type { IncomingMessage, ServerResponse } from 'node:http';
import type { OpenAPIHandler } from '@orpc/openapi/node';
import { COMMON_ERROR_STATUSES, ORPCError, type AnyORPCError } from '@orpc/server';
import type { Api, Caller } from '../api/index.ts';
import { bearerOf } from '../base/bearer.ts';
import { isSameKey } from '../base/ids.ts';
import { requireShallow } from '../base/nesting.ts';
import { readBounded } from '../base/read-bounded.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import type { Identity } from '../plane/identity.ts';
import { pathOf } from './exchange.ts';

/** Room for the default largest prompt even if every character of it is escaped. */
const MAX_BODY_BYTES = 2 * 1024 * 1024;

export interface ApiRouteOptions {
  readonly api: Api;
  readonly adminKey: string;
  readonly authenticate: (key: string) => Identity | undefined;
}

type Handler = OpenAPIHandler<{ caller: Caller }>;

/** `/api/…`: finds out who is calling, reads the body, and leaves the rest to the API. */
export class ApiRoute {
  readonly #options: ApiRouteOptions;
  #handler?: Promise<Handler>;

  constructor(options: ApiRouteOptions) {
    this.#options = options;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('cache-control', 'no-store');
    try {
      const context = { caller: this.#callerOf(request) };
      // oRPC takes a `body` that is already there, whatever the content type says.
      const parsed = Object.assign(request, { body: parseBody(await readBody(request)) });
      const handler = await (this.#handler ??= this.#loadHandler());
      const { matched } = await handler.handle(parsed, response, { prefix: '/api', context });
      if (matched) return;
      const message = `the API has no ${request.method ?? ''} ${pathOf(request)}`;
      throw new ORPCError('NOT_FOUND', { message });
    } catch (error) {
      if (!(error instanceof ORPCError)) throw error;
      if (error.code === 'UNAUTHORIZED') response.setHeader('www-authenticate', 'Bearer');
      const answer = errorBody(error);
      response.writeHead(answer.status, { 'content-type': 'application/json' });
      response.end(JSON.stringify(answer));
      // Discard what is left, so that a client that is still sending gets to read the answer.
      request.resume();
    }
  }

  #callerOf(request: IncomingMessage): Caller {
    const { adminKey, authenticate } = this.#options;
    const key = bearerOf(request);
    if (key !== undefined && isSameKey(key, adminKey)) return { kind: 'operator' };
    const identity = key === undefined ? undefined : authenticate(key);
    if (identity?.type === 'observer') return { kind: 'observer', namespace: identity.namespace };
    throw identity
      ? new ORPCError('FORBIDDEN', { message: `a ${identity.type}'s key does not open the API` })
      : new ORPCError('UNAUTHORIZED', { message: 'send the admin key as "Authorization: Bearer"' });
  }

  async #loadHandler(): Promise<Handler> {
    const { OpenAPIHandler } = await import('@orpc/openapi/node');
    return new OpenAPIHandler(this.#options.api, { errorResponseBodyEncoder: errorBody });
  }
}

/** The manual's form of an error, which repeats its HTTP status. */
function errorBody({ code, message }: AnyORPCError): {
  code: string;
  status: number;
  message: string;
} {
  const known = code as keyof typeof COMMON_ERROR_STATUSES;
  return { code: known, status: COMMON_ERROR_STATUSES[known], message };
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const body = await readBounded(request, MAX_BODY_BYTES);
  if (body) return body;
  const message = `the body is over the limit of ${MAX_BODY_BYTES} bytes`;
  throw new ORPCError('PAYLOAD_TOO_LARGE', { message });
}

function parseBody(bytes: Buffer): object {
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim() || '{}');
    requireShallow(body, 'the body');
  } catch (error) {
    const start = error instanceof Refusal ? '' : 'the body is not JSON: ';
    throw new ORPCError('BAD_REQUEST', { message: start + messageOf(error) });
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw new ORPCError('BAD_REQUEST', { message: 'the body must be a JSON object' });
}
