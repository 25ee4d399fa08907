/** The gateway's client, as the conformance suite runs it: it calls each tool of the given server. */
import { pino } from 'pino';
import { systemClock as clock } from '../../src-main/base/clock.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { Spawner } from '../../src-main/base/process/spawner.ts';
import { ServerConnection } from '../../src-main/tools/gateway/connection.ts';
import { serverSchema } from '../../src-main/tools/gateway/schema.ts';

const url = process.argv.at(-1) ?? '';
const parts = { clock, mask: new Mask(), spawner: new Spawner({ clock, log: pino() }) };
const entry = serverSchema.parse({ name: 'suite', url });
const { signal } = new AbortController();
await using connection = new ServerConnection(parts, entry, { url, headers: {} });
await connection.open(signal);
for (const tool of connection.tools) {
  await connection.call(tool, { a: 2, b: 3 }, { signal, progress: () => undefined });
}
