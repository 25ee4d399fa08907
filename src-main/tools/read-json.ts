import type { IncomingMessage, ServerResponse } from 'node:http';
import { INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { readBounded } from '../base/read-bounded.ts';
import { Reply } from './reply.ts';

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const decoder = new TextDecoder();

/** A request's body. Nothing if it cannot be read, and then the request has been answered. */
export async function readJson(
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const refuse = (status: number, code: number, message: string): void => {
    response.statusCode = status;
    new Reply(response).end({ id: null, error: { code, message } });
  };
  try {
    const bytes = await readBounded(request, MAX_BODY_BYTES);
    if (bytes) return JSON.parse(decoder.decode(bytes));
    // Discard what is left, so that a client that is still sending gets to read the answer.
    request.resume();
    refuse(413, INVALID_REQUEST, `The body is over the limit of ${MAX_BODY_BYTES} bytes`);
  } catch {
    refuse(400, PARSE_ERROR, 'Parse error: the request body is not valid JSON');
  }
  return undefined;
}
