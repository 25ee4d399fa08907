/** The account that run.ts makes, to use the installed package as a newcomer would. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { homeAt } from '../../src-main/base/home.ts';
import { ownPrograms } from '../support/programs.ts';

export const USER = 'flotilla-check';
export const USER_HOME = `/home/${USER}`;
/** Filled by run.ts while it has the network. */
export const ADAPTERS = join(USER_HOME, 'adapters');

const idOf = (flag: string) => Number(execFileSync('id', [flag, USER], { encoding: 'utf8' }));

/** A new HOME of that user's, and a PATH with a few plain tools, `flotilla`, and no Node. */
export function newcomer() {
  const ids = { uid: idOf('-u'), gid: idOf('-g') };
  const HOME = mkdtempSync(join(USER_HOME, 'home-'));
  const programs = ownPrograms(join(HOME, 'bin'), ['readlink']);
  rmSync(join(programs.PATH, 'node'));
  symlinkSync('/usr/bin/flotilla', join(programs.PATH, 'flotilla'));
  return {
    ...ids,
    cwd: HOME,
    home: homeAt(join(HOME, '.local/share/flotilla')),
    env: { ...programs, HOME, DBUS_SESSION_BUS_ADDRESS: `unix:path=${HOME}/no-bus` },
  };
}

/** Makes what the test has written as root the user's. */
export function handOver(folder: string) {
  execFileSync('chown', ['-R', `${USER}:`, folder]);
}
