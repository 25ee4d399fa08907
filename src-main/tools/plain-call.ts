import type { IncomingMessage } from 'node:http';
import {
  isJsonContentType,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { z } from 'zod';

const id = z.union([z.string(), z.int()]);
const callSchema = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id,
  method: z.literal('tools/call'),
  params: z.strictObject({
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()).optional(),
    _meta: z
      .looseObject({ progressToken: id.optional() })
      .refine((meta) => !(PROTOCOL_VERSION_META_KEY in meta))
      .optional(),
  }),
});

export type PlainCall = z.output<typeof callSchema>;

/** A faultless tool call in a 2025 version. All else, and so every error, is left to the library. */
export function plainCallIn({ headers }: IncomingMessage, body: unknown): PlainCall | undefined {
  const { accept = '', 'content-type': type, 'mcp-protocol-version': version } = headers;
  const plain =
    isJsonContentType(type) &&
    accept.includes('application/json') &&
    accept.includes('text/event-stream') &&
    (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)));
  return plain ? callSchema.safeParse(body).data : undefined;
}
