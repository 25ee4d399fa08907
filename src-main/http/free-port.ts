import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

/** How many ports after a taken one are tried, before the system is left to choose. */
const NEARBY_PORTS = 10;

export async function freePortAfter(host: string, taken: number): Promise<number | undefined> {
  const nearby = Array.from({ length: NEARBY_PORTS }, (_, index) => taken + 1 + index);
  for (const port of [...nearby, 0]) {
    try {
      await using probe = createServer();
      await once(probe.listen(port, host), 'listening');
      return (probe.address() as AddressInfo).port;
    } catch {
      continue;
    }
  }
  return undefined;
}
