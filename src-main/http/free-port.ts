import { probePort } from '../base/probe-port.ts';

/** How many ports after a taken one are tried, before the system is left to choose. */
const NEARBY_PORTS = 10;

export async function freePortAfter(host: string, taken: number): Promise<number | undefined> {
  const nearby = Array.from({ length: NEARBY_PORTS }, (_, index) => taken + 1 + index);
  for (const port of [...nearby, 0]) {
    const free = await probePort(host, port).catch(() => undefined);
    if (free !== undefined) return free;
  }
  return undefined;
}
