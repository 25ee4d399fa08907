import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownPrograms, writeProgram } from '../support/programs.ts';

export const CREDENTIAL = 'sk-planted-credential-0123456789';

/** A person's machine in a folder. Only their `~/.profile` puts `~/tools` on the PATH. */
export function machineIn(home: string) {
  const write = (name: string, content: string | object) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(
      join(home, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  };
  const profile = (...lines: string[]) =>
    write('.profile', ['export PATH="$HOME/tools:$PATH"', ...lines].join('\n'));
  profile();
  return {
    home,
    env: { HOME: home, ...ownPrograms(join(home, 'bin')) },
    write,
    profile,
    program: (name: string, script: string) => writeProgram(join(home, 'tools'), name, script),
  };
}
