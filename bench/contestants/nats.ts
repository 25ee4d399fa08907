import { wsconnect } from '@nats-io/nats-core';
import { NatsServer } from '../../tests/support/nats-server.ts';
import { launch } from '../launch.ts';
import type { Contestant } from '../measure.ts';

const CONFIG = 'websocket { listen: "127.0.0.1:-1", no_tls: true }';
const TIMEOUT_MS = 60_000;

/** Request and reply through a real server, over WebSocket, with JSON as the others have. */
export async function startNats(owner: AsyncDisposableStack): Promise<Contestant> {
  const { webSocketUrl: servers = '' } = await owner.use(new NatsServer()).start(CONFIG);
  await launch(owner, ['bench/programs/nats-echo.ts', servers], /subscribed/);
  const connection = await wsconnect({ servers });
  owner.defer(() => connection.close());
  return {
    name: 'NATS over WebSocket',
    async ask(prompt) {
      const request = JSON.stringify({ prompt });
      const reply = await connection.request('echo', request, { timeout: TIMEOUT_MS });
      return reply.json<{ result: string }>().result;
    },
  };
}
