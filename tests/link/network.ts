import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createConnection, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';

/** Debian's nats-server on a free port, with more lines of configuration. */
export async function startNats(config = '') {
  const file = join(await temporaryFolder(), 'nats.conf');
  await writeFile(file, config);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('nats-server', ['-c', file, '-a', '127.0.0.1', '-p', '-1'], { env });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  let log = '';
  child.stderr.on('data', (data: Buffer) => (log += data.toString()));
  await expect.poll(() => log, { interval: 5 }).toContain('Server is ready');
  const port = Number(/client connections on [\d.]+:(\d+)/.exec(log)?.[1]);
  const reload = async (changed: string) => {
    await writeFile(file, changed);
    child.kill('SIGHUP');
  };
  return { port, url: `nats://127.0.0.1:${port}`, reload, kill };
}

/** A TCP proxy on one machine's way to the server, which sees every byte and can stop them. */
export async function startCable(port: number) {
  const sockets = new Set<Socket>();
  const state = { port, cut: false, carried: '' };
  const server = createServer((near) => {
    const far = createConnection(state.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from.setNoDelay());
      from.on('data', (data) => {
        state.carried += data.toString();
        to.write(data);
      });
      from.on('error', () => undefined);
      from.on('close', () => {
        sockets.delete(from);
        to.end();
      });
      if (state.cut) from.pause();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const drop = () => sockets.forEach((socket) => socket.destroy());
  onTestFinished(() => {
    server.close();
    drop();
  });
  return {
    url: `nats://127.0.0.1:${(server.address() as AddressInfo).port}`,
    carried: () => state.carried,
    /** No byte passes, and neither end is told. */
    cut: () => {
      state.cut = true;
      sockets.forEach((socket) => socket.pause());
    },
    /** What was held up arrives late. */
    mend: () => {
      state.cut = false;
      sockets.forEach((socket) => socket.resume());
    },
    /** What was held up is lost. */
    drop,
    leadTo: (other: number) => (state.port = other),
  };
}
