import { Option, type Command } from 'commander';
import type { ApiClient } from '../../api/index.ts';
import type { IdentityRow } from '../../keys/identities.ts';
import { LOCAL_NAMESPACE, ROLES } from '../../plane/identity.ts';
import { remark, report, reportList, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, post, request, route, type Items } from '../request.ts';
import { bare } from '../words.ts';

type IssuedKey = Awaited<ReturnType<ApiClient['keys']['create']>>;

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description('manage the keys with which agents dial in');

  command(keys, 'list', 'list who has a key', 'keys').action(async (format: Format) => {
    reportList(
      format,
      await get<Items<IdentityRow>>('/keys'),
      {
        NAME: ({ namespace, name }) => bare(`${namespace}/${name}`),
        TYPE: ({ type }) => type,
        SOURCE: ({ source }) => source,
      },
      'There are no keys. Make one with `flotilla keys create NAME`.',
    );
  });

  command(
    keys,
    'create <name>',
    'make a key, and print it this once',
    'keys create builder',
    'keys create ci/dashboard --type observer',
  )
    .addOption(new Option('--type <type>', 'what it may do').choices(ROLES).default('worker'))
    .action(async (name: string, { type, ...format }: Format & { type: string }) => {
      showKey(format, await post<IssuedKey>('/keys', { ...identityIn(name), type }));
    });

  command(keys, 'rotate <name>', 'replace a key', 'keys rotate builder').action(
    async (name: string, format: Format) => {
      showKey(format, await post<IssuedKey>(`${pathOf(name)}/rotate`));
    },
  );

  command(
    keys,
    'revoke <name>',
    'revoke a key, and close its connections',
    'keys revoke builder',
  ).action(async (name: string, format: Format) => {
    report(format, await request('DELETE', pathOf(name)), `Revoked ${name}.`);
  });
}

/** Only the key goes to stdout, so that a script can take it. */
function showKey(format: Format, issued: IssuedKey): void {
  report(format, issued, issued.key);
  if (format.json) return;
  remark(`This key is not shown again. Its agent dials ${issued.url}`);
  // A script that takes the key must not find it in its log.
  if (issued.env && process.stdout.isTTY)
    remark(`For flotilla worker and flotilla/client:\n  ${issued.env}`);
}

function identityIn(typed: string): { namespace: string; name: string } {
  const at = typed.indexOf('/');
  return { namespace: at < 0 ? LOCAL_NAMESPACE : typed.slice(0, at), name: typed.slice(at + 1) };
}

function pathOf(typed: string): string {
  const { namespace, name } = identityIn(typed);
  return route`/keys/${namespace}/${name}`;
}
