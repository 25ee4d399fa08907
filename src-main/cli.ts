import { addApiCommand } from './cli/commands/api.ts';
import { addBreakpointCommands } from './cli/commands/breakpoints.ts';
import { addControlCommands } from './cli/commands/controls.ts';
import { addHistoryCommands } from './cli/commands/history.ts';
import { addInboxCommands } from './cli/commands/inbox.ts';
import { addKeyCommands } from './cli/commands/keys.ts';
import { addLogsCommand } from './cli/commands/logs.ts';
import { addMachineCommands } from './cli/commands/machine.ts';
import { addOverviewCommands } from './cli/commands/overview.ts';
import { addRegistryCommands } from './cli/commands/registry.ts';
import { addRunCommands } from './cli/commands/run.ts';
import { addSecretCommands } from './cli/commands/secrets.ts';
import { addThreadCommands } from './cli/commands/threads.ts';
import { addWorkerCommand } from './cli/commands/worker.ts';
import { createProgram, runProgram } from './cli/program.ts';

// Every command pays for what is imported above, so each loads its heavy parts only when it runs.
const program = createProgram();

program.commandsGroup('This machine:');
addMachineCommands(program, {
  startFleet: async (options) => (await import('./fleet.ts')).startFleet(options),
  openKeychain: async (home) => (await import('./keys/keychain.ts')).Keychain.open(home),
  scanners: async () => (await import('./scanners.ts')).SCANNERS,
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
