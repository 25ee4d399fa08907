import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs a Node program until `owner` is disposed of. Resolves to the first match in its output. */
export function launch(
  owner: AsyncDisposableStack,
  args: readonly string[],
  ready: RegExp,
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const child = spawn(process.execPath, args, {
    cwd: join(import.meta.dirname, '..'),
    env: { ...process.env, NODE_ENV: 'production', ...env },
  });
  const exited = once(child, 'close');
  owner.defer(async () => {
    child.kill();
    await exited;
  });
  return new Promise((resolve, reject) => {
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        const match = ready.exec(output);
        if (match) resolve(match[0]);
      });
    }
    exited.then(() => {
      reject(new Error(`${args.join(' ')} ended early:\n${output}`));
    }, reject);
  });
}

/** The `host:port` that a server prints once it is listening. */
export const ADDRESS = /127\.0\.0\.1:\d+(?=\D)/;

export async function temporaryFolder(owner: AsyncDisposableStack): Promise<string> {
  return owner.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
}
