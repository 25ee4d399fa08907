import type { IncomingHttpHeaders } from 'node:http';
import {
  CLIENT_CAPABILITIES_META_KEY,
  isJsonContentType,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { z } from 'zod';

const NEWEST_VERSION = '2026-07-28';

const id = z.union([z.string(), z.int()]);
const callSchema = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id,
  method: z.literal('tools/call'),
  params: z.strictObject({
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()).optional(),
    _meta: z
      .object({
        progressToken: id.optional(),
        [PROTOCOL_VERSION_META_KEY]: z.literal(NEWEST_VERSION).optional(),
        [CLIENT_CAPABILITIES_META_KEY]: z.object({}).optional(),
      })
      .optional(),
  }),
});

export type PlainCall = z.output<typeof callSchema> & { readonly newest: boolean };

/** A tool call with nothing unusual about it. All else, and so every error, is left to the library. */
export function plainCallIn(headers: IncomingHttpHeaders, body: unknown): PlainCall | undefined {
  const { accept = '', 'content-type': type, 'mcp-protocol-version': version } = headers;
  const call = callSchema.safeParse(body).data;
  const takesEither = accept.includes('application/json') && accept.includes('text/event-stream');
  if (!call || !takesEither || !isJsonContentType(type)) return undefined;
  const { name, _meta = {} } = call.params;
  const newest = PROTOCOL_VERSION_META_KEY in _meta;
  const headersAgree = newest
    ? version === NEWEST_VERSION &&
      headers['mcp-method'] === call.method &&
      headers['mcp-name'] === name &&
      CLIENT_CAPABILITIES_META_KEY in _meta
    : isOf2025(headers);
  return headersAgree ? { ...call, newest } : undefined;
}

/** Whether a request is in one of the versions with a handshake, the first of which has no header. */
export function isOf2025({ 'mcp-protocol-version': version }: IncomingHttpHeaders): boolean {
  return version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version));
}
