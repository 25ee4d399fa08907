/** The demo's dial-in primary: an ordinary `/cp` client that hands each part its work in turn. */
import { WebSocket } from 'ws';
import { LABELS, PARTS, PRIMARY } from './script.ts';

const INSTANCE = 'scripted';

interface Frame {
  readonly method?: string;
  readonly params?: { readonly status?: string };
  readonly result?: { readonly heartbeat_interval_secs?: number; readonly admission?: number };
  readonly error?: { readonly message: string };
}

const [url = '', deadlineSecs] = process.argv.slice(2);
const headers = { authorization: `Bearer ${process.env.FLOTILLA_KEY ?? ''}` };
const socket = new WebSocket(url, { headers });
const waiting = [...PARTS];
let lastId = 0;

function send(method: string, params: object): void {
  socket.send(JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params }));
}

function delegateNext(): void {
  const part = waiting.shift();
  if (!part) return;
  send('cp/delegate', {
    delegation_id: `${part.name}-${process.pid}`,
    target: { name: part.name },
    prompt: part.prompt,
    deadline: new Date(Date.now() + Number(deadlineSecs) * 1000).toISOString(),
  });
}

function quit(reason: string): never {
  console.error(reason);
  process.exit(1);
}

function receive({ method, params, result, error }: Frame): void {
  if (error) quit(error.message);
  if (result?.heartbeat_interval_secs !== undefined) {
    const beat = (): void => {
      send('cp/heartbeat', { instance_id: INSTANCE });
    };
    setInterval(beat, result.heartbeat_interval_secs * 1000);
    delegateNext();
  }
  // Flotilla waits for this line before it calls the demo started.
  if (result?.admission !== undefined) console.log('delegated');
  if (method === 'cp/delegate_result' && params?.status === 'completed') delegateNext();
}

socket.on('open', () => {
  const offer = { instance_id: INSTANCE, labels: LABELS, max_delegated_sessions: 0 };
  send('cp/register', { protocol_version: 1, ...PRIMARY, ...offer });
});
socket.on('message', (data: Buffer) => {
  receive(JSON.parse(data.toString()) as Frame);
});
socket.on('error', ({ message }) => quit(message));
socket.on('close', () => quit('The connection closed.'));
process.stdin.on('end', () => process.exit(0)).resume();
