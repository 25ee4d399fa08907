import { mkdir, writeFile } from 'node:fs/promises';
import { stringify } from 'smol-toml';
import type { Status } from '../../src-main/api/views.ts';
import { homeAt, type Home } from '../../src-main/base/home.ts';
import { temporaryFolder } from '../launch.ts';
import { CAPACITY, KEYS, NAMESPACE } from '../peer.ts';
import { serve, type Api, type Served } from './local.ts';

const SETTINGS = {
  default_max_delegated_sessions_cap: CAPACITY,
  max_connections_per_identity: 10_000,
  // An observer that never reads must stay connected for as long as it is timed.
  write_timeout_secs: 86_400,
  agents: Object.entries(KEYS).map(([type, key]) => ({
    key,
    namespace: NAMESPACE,
    name: type,
    type,
  })),
};

/** A home that lets the benchmark's agents dial in. */
export async function homeForPeers(owner: AsyncDisposableStack): Promise<Home> {
  const home = homeAt(await temporaryFolder(owner));
  await mkdir(home.workspace);
  await writeFile(home.settingsFile, stringify(SETTINGS));
  return home;
}

/** The built `flotilla serve`, in a home of its own. */
export async function serveForPeers(owner: AsyncDisposableStack): Promise<Served> {
  return serve(owner, { FLOTILLA_HOME: (await homeForPeers(owner)).root });
}

/** Throws unless history took the work, since figures without it would flatter. */
export async function checkHistory(api: Api): Promise<void> {
  const { items } = await api<{ items: unknown[] }>('/delegations?limit=1');
  if (items.length === 0) throw new Error('history holds no delegation');
  const fault = (await api<Status>('/status')).warnings.find((text) => text.includes('History'));
  if (fault !== undefined) throw new Error(fault);
}
