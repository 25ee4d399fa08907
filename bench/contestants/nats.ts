import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { wsconnect } from '@nats-io/nats-core';
import { launch, launchProgram, temporaryFolder } from '../launch.ts';
import type { Contestant } from '../measure.ts';

const SETTINGS = `
listen: "127.0.0.1:-1"
websocket { listen: "127.0.0.1:-1", no_tls: true }
`;
const TIMEOUT_MS = 60_000;

/** Request and reply through a real server, over WebSocket, with JSON as the others have. */
export async function startNats(owner: AsyncDisposableStack): Promise<Contestant> {
  const settings = join(await temporaryFolder(owner), 'nats.conf');
  await writeFile(settings, SETTINGS);
  const PATH = `${process.env.PATH}:/usr/sbin`;
  const address = /ws:\/\/127\.0\.0\.1:\d+(?=\D)/;
  const servers = await launchProgram(owner, ['nats-server', '-c', settings], address, { PATH });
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
