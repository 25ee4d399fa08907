import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';

const TOOLS = `sh bash env git prlimit cat chmod cp cut date diff dirname echo false find grep head
  id ls mkdir mv nohup printf pwd rm sed seq setsid sleep sort tail tee test touch tr true uname wc`;

/**
 * A PATH of plain tools and a login shell that reads only `~/.profile`, so that whatever looks for
 * agents finds none of this machine's. The system's profile would put its folders back.
 */
export function ownPrograms(folder: string, extraTools: string[] = []) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(folder, 'node'));
  for (const tool of [...TOOLS.split(/\s+/), ...extraTools]) {
    symlinkSync(which.sync(tool), join(folder, tool));
  }
  const script =
    'while [ "$1" != -c ]; do shift; done; [ -f ~/.profile ] && . ~/.profile; eval "$2"';
  return { PATH: folder, SHELL: writeProgram(folder, 'login-shell', script) };
}

export function writeProgram(folder: string, name: string, script: string) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}
