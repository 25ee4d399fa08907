import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { Refusal } from '../base/refusal.ts';
import { remark } from './output.ts';
import { printable } from './printable.ts';

const OWN_FLAGS = ['-h', '--help', '-V', '--version'];

export function createProgram(): Command {
  return new Command('flotilla')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .configureHelp({
      subcommandTerm: (each) =>
        `${each.name()} ${each.usage()}`.replace(/ \[options]| \[command]/g, ''),
    })
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText(
      'after',
      examples('run reviewer "Review the last commit" --cwd .', 'ps', 'help run') +
        '\n\nAn id may be cut short, as long as it starts no other.',
    );
}

/** A command that answers in words, or with `--json` in JSON. `usage` is as Commander takes it. */
export function command(parent: Command, usage: string, about: string, ...uses: string[]): Command {
  return parent
    .command(usage)
    .description(about)
    .option('--json', 'answer in JSON')
    .addHelpText('after', examples(...uses));
}

/** The end of a command's help: each line is what follows `flotilla`. */
function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  flotilla ${line}`).join('\n')}`;
}

export async function runProgram(program: Command, args: readonly string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // EIO comes from a terminal that was closed.
      if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
    });
  }
  try {
    await program.parseAsync(withDefaults(program, args), { from: 'user' });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    remark(`flotilla: ${error.message}`);
    process.exitCode = 1;
  }
}

/**
 * A group's first command stands in where none is named. Commander's own default command would
 * take a mistyped name as its argument, and suggest nothing.
 */
function withDefaults(group: Command, args: readonly string[]): string[] {
  const [word, ...rest] = args;
  const [first] = group.commands;
  if (!first || OWN_FLAGS.includes(word ?? '')) return [...args];
  if (word === undefined || word.startsWith('-')) return [first.name(), ...args];
  const named = group.commands.find((each) => each.name() === word);
  return [word, ...(named ? withDefaults(named, rest) : rest)];
}
