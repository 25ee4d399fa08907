import { addApiCommand } from './cli/commands/api.ts';
import { addBreakpointCommands } from './cli/commands/breakpoints.ts';
import { addControlCommands } from './cli/commands/controls.ts';
import { addHistoryCommands } from './cli/commands/history.ts';
import { addInboxCommands } from './cli/commands/inbox.ts';
import { addKeyCommands, addSecretCommands } from './cli/commands/keys.ts';
import { addLogsCommand } from './cli/commands/logs.ts';
import { addMachineCommands } from './cli/commands/machine.ts';
import { addOverviewCommands } from './cli/commands/overview.ts';
import { addRegistryCommands } from './cli/commands/registry.ts';
import { addRunCommands } from './cli/commands/run.ts';
import { addThreadCommands } from './cli/commands/threads.ts';
import { addWorkerCommand } from './cli/commands/worker.ts';
import { createProgram, runProgram } from './cli/program.ts';
import type { Named } from './registry/entry-file.ts';
import type { Kind } from './registry/kind.ts';

// Every command pays for what is imported above, so each loads its heavy parts only when it runs.
const program = createProgram();

program.commandsGroup('This machine:');
addMachineCommands(program, {
  startFleet: async (options) => (await import('./fleet.ts')).startFleet(options),
  openKeychain: async (home) => (await import('./keys/keychain.ts')).Keychain.open(home),
  scanners: async () => {
    const { KINDS } = await import('./kinds.ts');
    const { EntryFolder } = await import('./registry/folder.ts');
    const kinds: readonly Pick<Kind<Named>, 'unit' | 'schema'>[] = KINDS;
    return new Map(
      kinds.map(({ unit, schema }) => [unit, (path) => new EntryFolder(path, schema).scan()]),
    );
  },
});

program.commandsGroup('Work:');
addRunCommands(program);
addOverviewCommands(program);
addLogsCommand(program);
addThreadCommands(program);
addHistoryCommands(program);
addWorkerCommand(program);

program.commandsGroup('The gate:');
addControlCommands(program);
addInboxCommands(program);
addBreakpointCommands(program);

program.commandsGroup('Set-up, and all else:');
addRegistryCommands(program);
addKeyCommands(program);
addSecretCommands(program);
addApiCommand(program);
program.helpCommand('help [command]', 'show the options and examples of a command');

await runProgram(program, process.argv.slice(2));
