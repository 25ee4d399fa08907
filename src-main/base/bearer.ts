import type { IncomingMessage } from 'node:http';

/** HTTP allows any letter case and number of spaces. */
const BEARER = /^Bearer +(.+)/i;

/** The header is the only way to present a key, so that none ends up in a URL or a cookie. */
export function bearerOf({ headers: { authorization = '' } }: IncomingMessage): string | undefined {
  return BEARER.exec(authorization)?.[1];
}

/** The wire protocol allows one spelling of the header. */
export function exactBearerOf(request: IncomingMessage): string | undefined {
  const key = bearerOf(request);
  return request.headers.authorization === `Bearer ${key ?? ''}` ? key : undefined;
}
