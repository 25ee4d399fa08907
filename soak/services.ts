import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startAgent } from '../tests/a2a/agent-server.ts';
import { script, scriptedModel } from '../tests/support/scripted-model.ts';

const MARKS_FILE = /MARKS\[(.+?)\]/;

/** Stand-ins, on loopback, for what Flotilla calls over the internet. */
export interface Services extends Disposable {
  readonly modelUrl: string;
  readonly a2a: Awaited<ReturnType<typeof startAgent>>;
  /** Cuts every connection to them, whatever is under way on it. */
  hangUp(): void;
}

/** Makes the model ask for some tool calls in turn. Each request to it leaves a mark in `file`. */
export function modelPrompt(file: string, toolCalls: number): string {
  const steps = Array.from({ length: toolCalls }, () => ({ name: 'list_agents', input: {} }));
  return `MARKS[${file}] ${script(...steps)}`;
}

export async function startServices(): Promise<Services> {
  const owned = new DisposableStack();
  const a2a = await startAgent({ voice: '' }, (stop) => owned.defer(stop));
  const model = scriptedModel().on('request', mark);
  await once(model.listen(0, '127.0.0.1'), 'listening');
  owned.defer(() => model.close().closeAllConnections());
  return {
    a2a,
    modelUrl: `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`,
    hangUp(): void {
      a2a.dropConnections();
      model.closeAllConnections();
    },
    [Symbol.dispose]: () => owned.dispose(),
  };
}

/** The model answers only a whole request, so the mark is there before the answer. */
function mark(request: IncomingMessage): void {
  let body = '';
  request.on('data', (data: Buffer) => (body += data.toString()));
  request.on('end', () => {
    const file = MARKS_FILE.exec(body)?.[1];
    if (file !== undefined) appendFileSync(file, '\n');
  });
}
