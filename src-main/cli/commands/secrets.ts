import type { Command } from 'commander';
import { readSecret, secretInArguments } from '../input.ts';
import { report, reportList, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, request, route, type Items } from '../request.ts';

export function addSecretCommands(program: Command): void {
  const secrets = program.command('secrets').description('manage the values of ${secret:NAME}');

  command(secrets, 'list', 'list their names', 'secrets').action(async (format: Format) => {
    const list = await get<Items<{ name: string }>>('/secrets');
    reportList(format, list, { NAME: ({ name }) => name }, 'There are no secrets.');
  });

  command(
    secrets,
    'set <name>',
    'store a value from stdin',
    'secrets set github',
    'secrets set github < token.txt',
  )
    // Commander's own refusal would print the value.
    .allowExcessArguments()
    .action(async (name: string, format: Format, { args }: Command) => {
      if (args.length > 1 || name.includes('=')) throw secretInArguments();
      const value = await readSecret();
      report(format, await request('PUT', route`/secrets/${name}`, { value }), `Stored ${name}.`);
    });

  command(secrets, 'remove <name>', 'remove a secret', 'secrets remove github').action(
    async (name: string, format: Format) => {
      report(format, await request('DELETE', route`/secrets/${name}`), `Removed ${name}.`);
    },
  );
}
