import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

/** Listens for a moment, and gives the port that it got. Rejects if it cannot. */
export async function probePort(host: string, port: number): Promise<number> {
  const probe = createServer();
  await once(probe.listen(port, host), 'listening');
  const { port: bound } = probe.address() as AddressInfo;
  probe.close();
  return bound;
}

export function isPortTaken(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
}
