import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { LOCAL_NAMESPACE, ROLES } from '../plane/identity.ts';
import { mcpSetup, type McpSetup } from './mcp-setup.ts';
import type { ApiParts } from './parts.ts';
import { byName, forOperator } from './procedure.ts';

interface IssuedKey {
  readonly key: string;
  readonly url: string;
  /** For the configuration of an OpenAB runtime; any other client needs the same five values. */
  readonly paste: string;
  /** For a shell: the variables that `flotilla worker` and `flotilla/client` read. */
  readonly env?: string;
  /** For a primary: what gives each of these agents the delegation tools. */
  readonly mcp?: McpSetup;
}

const identityName = z.object({ namespace: z.string(), name: z.string() });

export const keys = {
  list: forOperator
    .meta(openapi({ method: 'GET', path: '/keys', summary: 'The identities that may dial in' }))
    .handler(({ context }) => ({ items: context.parts.identities.list() })),

  create: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/keys',
        summary: 'Make an identity; its key is shown once',
      }),
    )
    .input(byName.extend({ namespace: z.string().default(LOCAL_NAMESPACE), type: z.enum(ROLES) }))
    .handler(async ({ context: { parts }, input }) =>
      issued(parts, await parts.identities.create(input)),
    ),

  rotate: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/keys/{namespace}/{name}/rotate',
        summary: 'Replace a key',
      }),
    )
    .input(identityName)
    .handler(async ({ context: { parts }, input }) =>
      issued(parts, await parts.identities.rotate(input.namespace, input.name)),
    ),

  revoke: forOperator
    .meta(openapi({ method: 'DELETE', path: '/keys/{namespace}/{name}', summary: 'Revoke a key' }))
    .input(identityName)
    .handler(async ({ context, input }) => {
      await context.parts.identities.revoke(input.namespace, input.name);
      return input;
    }),
};

export const secrets = {
  list: forOperator
    .meta(openapi({ method: 'GET', path: '/secrets', summary: 'The names of the secrets' }))
    .handler(({ context }) => ({ items: context.parts.secrets.names().map((name) => ({ name })) })),

  set: forOperator
    .meta(openapi({ method: 'PUT', path: '/secrets/{name}', summary: 'Store a secret' }))
    .input(byName.extend({ value: z.string().meta({ writeOnly: true }) }))
    .handler(async ({ context, input: { name, value } }) => {
      await context.parts.secrets.set(name, value);
      return { name };
    }),

  remove: forOperator
    .meta(openapi({ method: 'DELETE', path: '/secrets/{name}', summary: 'Remove a secret' }))
    .input(byName)
    .handler(async ({ context, input }) => {
      await context.parts.secrets.remove(input.name);
      return input;
    }),
};

function issued({ identities, listening }: ApiParts, key: string): IssuedKey {
  const server = listening();
  const origin = server.ok ? server.url : `http://127.0.0.1:${server.port}`;
  const url = `${origin.replace(/^http/, 'ws')}/cp`;
  const { namespace, name, type } = identities.authenticate(key) ?? {};
  const fields = Object.entries({ url, auth_key: key, namespace, name, type });
  const table = fields.map(([field, value]) => `${field} = ${JSON.stringify(value)}`).join(', ');
  const mcp = type === 'primary' ? mcpSetup(`${origin}/mcp`, key) : undefined;
  const variables = Object.entries({ URL: url, KEY: key, NAMESPACE: namespace, NAME: name });
  const exported = variables.map(([field, value]) => `FLOTILLA_${field}=${JSON.stringify(value)}`);
  const env = type === 'observer' ? undefined : `export ${exported.join(' ')}`;
  return { key, url, paste: `control_plane = { ${table} }`, env, mcp };
}
