import { fork } from 'node:child_process';
import { programPath } from '../base/programs.ts';

export type KeytarRequest =
  | { readonly action: 'list' }
  | { readonly action: 'set'; readonly account: string; readonly value: string }
  | { readonly action: 'delete'; readonly account: string };

export interface Credential {
  readonly account: string;
  readonly password: string;
}

export type KeytarReply = { readonly credentials: Credential[] } | { readonly failure: string };

/**
 * Runs keytar in a short-lived process. A call that waits on an unlock prompt cannot be cancelled,
 * and Node does not exit while one is pending, so in this process it would stop Flotilla quitting.
 */
export function askKeytar(service: string, request: KeytarRequest): Promise<Credential[]> {
  return new Promise((resolve, reject) => {
    const child = fork(programPath('keytar-program'), {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('error', reject);
    child.once('exit', (code, signal) => {
      reject(new Error(`keytar ended (${signal ?? code})`));
    });
    child.once('message', (reply: KeytarReply) => {
      if ('failure' in reply) reject(new Error(reply.failure));
      else resolve(reply.credentials);
      child.kill('SIGKILL');
    });
    child.send([service, request]);
    child.unref();
    child.channel?.unref();
  });
}
