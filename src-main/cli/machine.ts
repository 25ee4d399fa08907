import type { Command } from 'commander';
import type { StartFleet } from '../api/fleet.ts';
import type { OpenKeychain } from './doctor.ts';
import { parsePort } from './port.ts';
import type { ServeOptions } from './serve.ts';
import { examples } from './examples.ts';

/** What only an entry may import. Each loads its code when called, so no other command pays. */
export interface Loaders {
  readonly startFleet: StartFleet;
  readonly openKeychain: OpenKeychain;
}

export function addMachineCommands(program: Command, loaders: Loaders): void {
  program
    .command('open', { isDefault: true })
    .description('open the app')
    .option('--port <number>', 'listen on this port', parsePort)
    .action(async (options: { port?: number }) => {
      const { openApp } = await import('./open.ts');
      await openApp(options);
    });

  program
    .command('serve')
    .description('run the fleet with no window')
    .option('-c, --config <file>', 'settings to use in place of workspace/cp.toml')
    .option('--port <number>', 'listen on this port; 0 picks a free one', parsePort)
    .addHelpText('after', examples('serve --port 0'))
    .action(async (options: ServeOptions) => {
      const { serve } = await import('./serve.ts');
      await serve(loaders.startFleet, options);
    });

  program
    .command('install')
    .description("install a preset's pinned adapter into the running fleet")
    .argument('<preset>')
    .action(async (name: string) => {
      const { install } = await import('./install.ts');
      await install(name);
    });

  program
    .command('doctor')
    .description('show the agents on this machine, their logins, and what else Flotilla needs')
    .option('--json', 'print it as JSON')
    .action(async (options: { json?: boolean }) => {
      const { doctor } = await import('./doctor.ts');
      await doctor(loaders.openKeychain, options);
    });
}
