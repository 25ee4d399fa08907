import type { Command } from 'commander';
import type { StartFleet } from '../../api/fleet.ts';
import type { OpenKeychain } from '../doctor.ts';
import { remark, report, type Format } from '../output.ts';
import { parsePort } from '../port.ts';
import { command } from '../program.ts';
import { post, route } from '../request.ts';
import type { ServeOptions } from '../serve.ts';
import type { Scanners } from '../validate.ts';

/** What only an entry may import. Each loads its code when called, so no other command pays. */
export interface Loaders {
  readonly startFleet: StartFleet;
  readonly openKeychain: OpenKeychain;
  readonly scanners: () => Promise<Scanners>;
}

export function addMachineCommands(program: Command, loaders: Loaders): void {
  program
    .command('open')
    .description('open the app (the default)')
    .option('--port <number>', 'listen on this port', parsePort)
    .action(async (options: { port?: number }) => {
      const { openApp } = await import('../open.ts');
      await openApp(options);
    });

  command(program, 'serve', 'run the fleet with no window', 'serve', 'serve --port 0 --json')
    .option('-c, --config <file>', 'settings to use in place of workspace/cp.toml')
    .option('--port <number>', 'listen on this port; 0 picks a free one', parsePort)
    .action(async (options: ServeOptions) => {
      const { serve } = await import('../serve.ts');
      await serve(loaders.startFleet, options);
    });

  command(
    program,
    'doctor',
    'show the agents on this machine, and what Flotilla needs',
    'doctor',
  ).action(async (format: Format) => {
    const { doctor } = await import('../doctor.ts');
    await doctor(loaders.openKeychain, format);
  });

  command(
    program,
    'install <preset>',
    "install a preset's pinned adapter",
    'install claude',
  ).action(async (preset: string, format: Format) => {
    remark(`Installing the adapter for ${preset}. It is a few hundred megabytes.`);
    report(format, await post(route`/presets/${preset}/install`), `Installed ${preset}.`);
  });

  command(
    program,
    'validate [paths...]',
    'check a workspace, or some of its files, with no fleet running',
    'validate',
    'validate .',
    'validate agents/reviewer.yaml cp.toml',
  ).action(async (paths: string[], format: Format) => {
    const [{ validate }, scanners] = await Promise.all([
      import('../validate.ts'),
      loaders.scanners(),
    ]);
    await validate(scanners, paths, format);
  });
}
