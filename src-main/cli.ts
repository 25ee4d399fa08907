import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { Refusal } from './base/refusal.ts';
import { addMachineCommands } from './cli/machine.ts';

const program = new Command('flotilla')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();

// Every command pays for what these import, so each loads its heavy parts only when it runs.
addMachineCommands(program, {
  startFleet: async (options) => (await import('./fleet.ts')).startFleet(options),
  openKeychain: async (home) => (await import('./keys/keychain.ts')).Keychain.open(home),
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  program.error(`flotilla: ${error.message}`);
}
