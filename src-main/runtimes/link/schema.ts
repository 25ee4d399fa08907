import { z } from 'zod';
import { anyCase, credential, entryFields, name, REFERENCE, text } from '../../base/fields.ts';

const MIN_LEASE_SECS = 1;
const MAX_LEASE_SECS = 600;

export const URL_RULE =
  'must be nats://HOST:PORT or tls://HOST:PORT, with no user name or password in it';

export function parseUrl(written: string): URL | undefined {
  const url = URL.parse(written);
  const fit = url && ['nats:', 'tls:'].includes(url.protocol) && !url.username && !url.password;
  return fit && url.hostname !== '' ? url : undefined;
}

/** It becomes one token of a NATS subject, where a dot, a space, `*` and `>` all mean something. */
export const machineName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, 'use up to 64 letters, digits, "_" and "-"');

export const leaseSecs = z.number().min(MIN_LEASE_SECS).max(MAX_LEASE_SECS);

const auth = z
  .strictObject({
    token: credential.optional().describe('A token, as ${secret:NAME}.'),
    user: text.optional().describe('A user name. It goes with password.'),
    password: credential.optional().describe("The user's password, as ${secret:NAME}."),
    nkey: credential.optional().describe('An NKey seed, as ${secret:NAME}.'),
    creds: credential.optional().describe('The text of a .creds file, as ${secret:NAME}.'),
  })
  .refine(({ user, password }) => !user === !password, 'user and password go together')
  .refine(
    ({ token, password, nkey, creds }) => [token, password, nkey, creds].filter(Boolean).length < 2,
    'give only one of token, password, nkey and creds',
  );

const tls = z
  .strictObject({
    ca: z.string().optional().describe("The path of a private authority's certificate (PEM)."),
    cert: z.string().optional().describe("The path of this machine's certificate (PEM)."),
    key: credential.optional().describe("That certificate's private key, as ${secret:NAME}."),
    handshakeFirst: z
      .boolean()
      .optional()
      .describe('For a server with handshake_first, or one behind a proxy that ends TLS.'),
  })
  .refine(({ cert, key }) => !cert === !key, 'cert and key go together');

/** One file in `workspace/links/`. */
export const linkSchema = z
  .strictObject({
    ...entryFields,
    url: z
      .string()
      .trim()
      .refine((url) => url.includes(REFERENCE) || parseUrl(url), URL_RULE)
      .describe('The NATS server, such as tls://nats.example.com:4222.'),
    machine: text
      .pipe(machineName)
      .describe('What this machine is called. Its agents appear elsewhere as NAME@MACHINE.'),
    share: z
      .array(name, 'expected a list, such as [local]')
      .default([])
      .describe('The namespaces whose agents the other machines may use.'),
    approvals: anyCase(['either', 'here'], 'use either or here')
      .default('either')
      .describe(
        'Who may approve a call of work that came over the link: the person at either machine, ' +
          'or only the one here.',
      ),
    auth: auth.optional().describe('How to sign in to the server.'),
    tls: tls.optional().describe('For a private authority, or a server that wants a certificate.'),
    allowPlaintext: z
      .boolean()
      .default(false)
      .describe('Do without TLS to a server on another machine, as inside a VPN.'),
    leaseSecs: leaseSecs
      .default(30)
      .describe('How long this machine may be out of reach before the work that it serves ends.'),
  })
  .describe('A bridge to other machines that run Flotilla, through a NATS server.');

export type LinkEntry = z.output<typeof linkSchema>;
