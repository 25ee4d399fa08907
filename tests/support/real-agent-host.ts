/**
 * Runs `flotilla serve` and the scripted model side by side, so that both can share a network
 * namespace. A socket file crosses that boundary, so the test reaches the fleet through one.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { furnish, type RealAgents } from './real-agent-vendors.ts';
import { startScriptedModel } from './scripted-model.ts';

const [socketPath, agents] = process.argv.slice(2);
const model = await startScriptedModel();
furnish(homedir(), process.env.FLOTILLA_HOME!, model.url, JSON.parse(agents!) as RealAgents);

const cli = join(import.meta.dirname, '../../src-main/cli.ts');
const fleet = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
fleet.on('exit', (code) => process.exit(code ?? 1));
process.stdin.on('end', () => fleet.kill()).resume();

const [banner] = (await once(fleet.stdout, 'data')) as [Buffer];
const port = Number(/127\.0\.0\.1:(\d+)/.exec(banner.toString())?.[1]);
createServer((socket) =>
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined),
).listen(socketPath, () => {
  console.log(port);
});
