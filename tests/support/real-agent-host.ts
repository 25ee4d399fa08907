/**
 * Runs `flotilla serve` and the scripted model side by side, so that both can share a network
 * namespace. A socket file crosses that boundary, so the test reaches the fleet through one.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { scriptedModel } from './scripted-model.ts';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const env = { ...process.env, MODEL_URL: `http://127.0.0.1:${await listen(scriptedModel())}` };
const cli = join(import.meta.dirname, '../../src-main/cli.ts');
const fleet = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
fleet.on('exit', (code) => process.exit(code ?? 1));
process.stdin.on('end', () => fleet.kill()).resume();

const [banner] = (await once(fleet.stdout, 'data')) as [Buffer];
const port = Number(/127\.0\.0\.1:(\d+)/.exec(banner.toString())?.[1]);
createServer((socket) =>
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined),
).listen(process.argv[2], () => {
  console.log(port);
});
