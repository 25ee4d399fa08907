/** The modules in this folder run inside an agent, or as its hook. They use only Node's own. */
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';

/** Holds `PORT:TOKEN` of the session's hook server. */
export const GATE_VARIABLE = 'FLOTILLA_GATE';

export type HookMessage =
  | { readonly type: 'live' }
  | { readonly type: 'call'; readonly id: string; readonly name: string; readonly input: unknown }
  | { readonly type: 'ended'; readonly id: string; readonly failed: boolean }
  | { readonly type: 'used'; readonly tokens: number };

/** Resolves, whenever the gate answers, to why the call must not run; or to nothing if it may. */
export async function askGate(message: HookMessage): Promise<string | undefined> {
  try {
    const [port, token] = (process.env[GATE_VARIABLE] ?? '').split(':');
    // A bare socket has no timeout, and the user's proxy settings do not apply to it.
    const socket = connect(Number(port), '127.0.0.1');
    socket.write(`${token}\n${JSON.stringify(message)}\n`);
    const { allowed, reason } = (await json(socket)) as { allowed?: boolean; reason?: string };
    return allowed === true ? undefined : (reason ?? 'The call was refused.');
  } catch {
    return "Flotilla's gate cannot be reached, so no call may run.";
  }
}
