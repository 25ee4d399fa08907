import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A git repository of the person's, with these files committed. */
export function temporaryProject(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', ...args], {
      cwd: root,
      encoding: 'utf8',
    });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');
  return { root, git, [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }) };
}
