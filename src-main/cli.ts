import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { Refusal } from './base/refusal.ts';
import { parsePort } from './cli/port.ts';
import type { ServeOptions } from './cli/serve.ts';

// Each command loads its code when it runs, so that none pays for the others.
const program = new Command('flotilla')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();

program
  .command('open', { isDefault: true })
  .description('open the app')
  .option('--port <number>', 'listen on this port', parsePort)
  .action(async (options: { port?: number }) => {
    const { openApp } = await import('./cli/open.ts');
    await openApp(options);
  });

program
  .command('serve')
  .description('run the fleet with no window')
  .option('-c, --config <file>', 'settings to use in place of workspace/cp.toml')
  .option('--port <number>', 'listen on this port; 0 picks a free one', parsePort)
  .action(async (options: ServeOptions) => {
    const [{ serve }, { startFleet }] = await Promise.all([
      import('./cli/serve.ts'),
      import('./fleet.ts'),
    ]);
    await serve(startFleet, options);
  });

program
  .command('install')
  .description("install a preset's pinned adapter into the running fleet")
  .argument('<preset>')
  .action(async (name: string) => {
    const { install } = await import('./cli/install.ts');
    await install(name);
  });

program
  .command('doctor')
  .description('show the agents on this machine, their logins, and what else Flotilla needs')
  .option('--json', 'print it as JSON')
  .action(async (options: { json?: boolean }) => {
    const [{ doctor }, { Keychain }] = await Promise.all([
      import('./cli/doctor.ts'),
      import('./keys/keychain.ts'),
    ]);
    await doctor((home) => Keychain.open(home), options);
  });

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  program.error(`flotilla: ${error.message}`);
}
