import { readFile } from 'node:fs/promises';
import {
  connect,
  jwtAuthenticator,
  nkeyAuthenticator,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
  type Authenticator,
  type NatsConnection,
  type TlsOptions,
} from '@nats-io/transport-node';
import { isLoopback } from '../../base/loopback.ts';
import { messageOf, Refusal, rootCause } from '../../base/refusal.ts';
import { expandFolder } from '../../sessions/folder.ts';
import { parseUrl, URL_RULE, type LinkEntry } from './schema.ts';

const CONNECT_TIMEOUT_MS = 10_000;
/** A server that misses two pings counts as gone, which leaves a third of the lease to come back. */
const PINGS_PER_LEASE = 5;
/** Less leaves no room beside a frame's header. */
const MIN_PAYLOAD_BYTES = 4096;
/** The parts of a .creds file are found by shape, since pasting may change or drop its line breaks. */
const JWT = /eyJ[\w-]+\.[\w-]+\.[\w-]{86}/;
const SEED = /\bSU[A-Z2-7]{56}/;

/** Fills in `${secret:NAME}` and `${VAR}`. */
export type Expand = (text: string) => string;

/** Connects once. This is the only file that loads the NATS client, so import it on demand. */
export async function dial(
  entry: LinkEntry,
  expand: Expand,
  reveal: Expand,
): Promise<NatsConnection> {
  const url = parseUrl(expand(entry.url));
  if (!url) throw new Refusal('invalid', `url: ${URL_RULE}`);
  const mayBePlain = entry.allowPlaintext || isLoopback(url.hostname.toLowerCase());
  const wantsTls = url.protocol === 'tls:' || entry.tls !== undefined;
  const connection = await connect({
    servers: url.host,
    name: `flotilla ${entry.machine}`,
    authenticator: authenticatorOf(entry, expand, reveal),
    tls: wantsTls || !mayBePlain ? await tlsOf(entry, expand, reveal) : undefined,
    timeout: CONNECT_TIMEOUT_MS,
    pingInterval: (entry.leaseSecs * 1000) / PINGS_PER_LEASE,
    // The link dials again by itself, with the secrets of that moment, and only this address.
    reconnect: false,
    ignoreClusterUpdates: true,
    noEcho: true,
  }).catch((error: unknown) => {
    throw new Refusal('unreachable', explain(error, url.host, tlsRemedy(entry, wantsTls)));
  });
  if ((connection.info?.max_payload ?? 0) >= MIN_PAYLOAD_BYTES) return connection;
  await connection.close();
  throw new Refusal('invalid', `The server's max_payload must be at least ${MIN_PAYLOAD_BYTES}.`);
}

function authenticatorOf(
  { auth = {} }: LinkEntry,
  expand: Expand,
  reveal: Expand,
): Authenticator | undefined {
  const { token, user, password, nkey, creds } = auth;
  if (token) return tokenAuthenticator(reveal(token));
  if (user && password) return usernamePasswordAuthenticator(expand(user), reveal(password));
  if (nkey) {
    const seed = SEED.exec(reveal(nkey))?.[0];
    if (seed) return nkeyAuthenticator(Buffer.from(seed));
    throw new Refusal('invalid', `auth.nkey: ${nkey} holds no user seed, which starts with SU.`);
  }
  if (!creds) return undefined;
  const [jwt, seed] = [JWT, SEED].map((part) => part.exec(reveal(creds))?.[0]);
  if (jwt && seed) return jwtAuthenticator(jwt, Buffer.from(seed));
  throw new Refusal('invalid', `auth.creds: ${creds} must hold a user's JWT and its seed.`);
}

async function tlsOf({ tls = {} }: LinkEntry, expand: Expand, reveal: Expand): Promise<TlsOptions> {
  const read = async (field: 'ca' | 'cert'): Promise<string | undefined> => {
    const path = tls[field];
    if (path === undefined) return undefined;
    return readFile(expandFolder(expand(path)), 'utf8').catch((error: unknown) => {
      throw new Refusal('invalid', `tls.${field}: ${messageOf(error)}`);
    });
  };
  const key = tls.key && asPem(reveal(tls.key));
  return {
    ca: await read('ca'),
    cert: await read('cert'),
    key,
    handshakeFirst: tls.handshakeFirst,
  };
}

/** A field for a secret has one line, so a key that was pasted there has lost its line breaks. */
function asPem(pasted: string): string {
  return pasted.replace(/(-----BEGIN .+?-----)([^-]+)/g, (_, mark: string, body: string) =>
    ['', mark, body.replace(/\s/g, ''), ''].join('\n'),
  );
}

/** For a server that does not offer TLS. The client asks that even of one behind a proxy. */
function tlsRemedy({ tls }: LinkEntry, wantsTls: boolean): string {
  if (tls?.handshakeFirst) return 'Behind a proxy, give it `tls {}` and `allow_non_tls: true`.';
  return wantsTls ? '' : 'Turn it on there, or set allowPlaintext inside a VPN.';
}

function explain(error: unknown, host: string, forNoTls: string): string {
  const cause = messageOf(rootCause(error));
  const server = `The NATS server at ${host}`;
  if (/^timeout$/i.test(cause)) {
    // Such a server says nothing until the client has begun, and so looks like a silent one.
    const remedy = 'If it has handshake_first, set tls.handshakeFirst.';
    return `${server} did not answer within ${CONNECT_TIMEOUT_MS / 1000} s. ${remedy}`;
  }
  if (/authorization|authentication (?!timeout)/i.test(cause)) {
    return `${server} refused the credentials. Check auth. (${cause})`;
  }
  if (/'tls'.*not available|does not support.*tls/i.test(cause)) {
    return `${server} does not offer TLS. ${forNoTls}`.trim();
  }
  if (/certificate|altnames/i.test(cause)) {
    return `${server} and this machine do not trust each other. Check tls. (${cause})`;
  }
  return `${server} cannot be reached. (${cause})`;
}
