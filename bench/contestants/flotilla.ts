import { randomUUID } from 'node:crypto';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { ADDRESS, launch } from '../launch.ts';
import type { Contestant } from '../measure.ts';
import { CAPACITY, KEYS, NAMESPACE } from '../peer.ts';
import { connectAgents } from './primary.ts';

const SETTINGS = {
  default_max_delegated_sessions_cap: CAPACITY,
  // The benchmark's agents send no heartbeats.
  lease_expiry_secs: 86_400,
  agents: Object.entries(KEYS).map(([type, key]) => ({
    key,
    namespace: NAMESPACE,
    name: type,
    type,
  })),
};

interface Flotilla extends Contestant {
  /** Throws unless history took the work, since figures without it would flatter. */
  checkHistory(): Promise<void>;
}

/** The built `flotilla serve`, in a home of its own. */
export async function startFlotilla(owner: AsyncDisposableStack): Promise<Flotilla> {
  const home = owner.use(await mkdtempDisposable(join(tmpdir(), 'flotilla-bench-'))).path;
  const config = join(home, 'bench.toml');
  await writeFile(config, stringify(SETTINGS));
  const env = { FLOTILLA_HOME: home, FLOTILLA_ADMIN_KEY: randomUUID() };
  const args = ['bin/flotilla.js', 'serve', '--config', config, '--port', '0'];
  const address = await launch(owner, args, ADDRESS, env);
  const read = async (path: string): Promise<unknown> => {
    const headers = { authorization: `Bearer ${env.FLOTILLA_ADMIN_KEY}` };
    return (await fetch(`http://${address}/api/${path}`, { headers })).json();
  };
  return {
    name: 'Flotilla',
    ask: await connectAgents(owner, address),
    async checkHistory() {
      const { items } = (await read('delegations?limit=1')) as { items: unknown[] };
      if (items.length === 0) throw new Error('history holds no delegation');
      const { warnings } = (await read('status')) as { warnings: string[] };
      if (warnings.length > 0) throw new Error(`Flotilla warns: ${warnings.join(' ')}`);
    },
  };
}
