import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { scriptedModel } from '../../tests/support/scripted-model.ts';

/** The tests' scripted model, on loopback. */
export async function serveModel(
  owner: AsyncDisposableStack,
): Promise<{ server: Server; url: string }> {
  const server = owner.use(scriptedModel());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
