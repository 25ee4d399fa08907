import { ADDRESS, launch } from '../launch.ts';
import type { Contestant } from '../measure.ts';
import { connectAgents } from './primary.ts';

export async function startRelay(owner: AsyncDisposableStack): Promise<Contestant> {
  const address = await launch(owner, ['bench/programs/relay.ts'], ADDRESS);
  return { name: 'Bare ws relay', ask: await connectAgents(owner, address) };
}
