import { pino } from 'pino';
import { Bus } from '../base/bus.ts';
import { systemClock as clock } from '../base/clock.ts';
import { homeFrom, type Home } from '../base/home.ts';
import { Mask } from '../base/mask.ts';
import { Spawner } from '../base/process/spawner.ts';
import { AcpRuntime } from '../runtimes/acp/runtime.ts';
import { Discovery } from '../runtimes/discovery/discovery.ts';
import { describe, type Checkup, type KeychainCheck } from './doctor-report.ts';
import { report, type Format } from './output.ts';
import { checkPort } from './port-check.ts';

export type OpenKeychain = (home: Home) => Promise<{ readonly status: KeychainCheck }>;

/** Looks at the machine as the Agents screen does. It takes no lock and writes nothing. */
export async function doctor(openKeychain: OpenKeychain, format: Format): Promise<void> {
  const home = homeFrom(process.env);
  await using spawner = new Spawner({ clock, log: pino({ level: 'silent' }) });
  const base = { home, clock, spawner, mask: new Mask(), bus: new Bus(console.error) };
  await using acp = new AcpRuntime({ ...base, expand: (text) => text });
  const discovery = new Discovery({ ...base, acp });

  const [agents, git, keychain, port] = await Promise.all([
    discovery.findAll(),
    discovery.programs.find('git'),
    openKeychain(home),
    checkPort(home),
  ]);
  const node = { path: process.execPath, version: process.versions.node };
  const checkup: Checkup = { home: home.root, node, git, keychain: keychain.status, port, agents };
  report(format, checkup, describe(checkup));
}
