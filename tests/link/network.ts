import { once } from 'node:events';
import { createConnection, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { NatsServer } from '../support/nats-server.ts';

/** A server with this configuration, which ends with the test. */
export function startNats(config = '') {
  const server = new NatsServer();
  onTestFinished(() => server[Symbol.dispose]());
  return server.start(config);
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
