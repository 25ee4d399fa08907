import { appendFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { startAgent } from '../tests/a2a/agent-server.ts';
import { script, startScriptedModel } from '../tests/support/scripted-model.ts';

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
  const model = owned.use(await startScriptedModel());
  model.server.on('request', mark);
  return {
    a2a,
    modelUrl: `${model.url}/v1`,
    hangUp(): void {
      a2a.dropConnections();
      model.server.closeAllConnections();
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
