import { pino } from 'pino';
import { Bus } from '../base/bus.ts';
import { systemClock as clock } from '../base/clock.ts';
import { homeFrom, type Home } from '../base/home.ts';
import { Mask } from '../base/mask.ts';
import { AcpRuntime } from '../runtimes/acp/runtime.ts';
import { Discovery } from '../runtimes/discovery/discovery.ts';
import { describe, type Checkup, type KeychainCheck } from './doctor-report.ts';
import { checkPort } from './port-check.ts';

export type OpenKeychain = (home: Home) => Promise<{ readonly status: KeychainCheck }>;

/** Looks at the machine as the Agents screen does. It takes no lock and writes nothing. */
export async function doctor(openKeychain: OpenKeychain, { json = false }): Promise<void> {
  const home = homeFrom(process.env);
  const log = pino({ level: 'silent' });
  const base = { home, clock, log, mask: new Mask(), bus: new Bus(console.error) };
  await using acp = AcpRuntime.open({ ...base, expand: (text) => text });
  const discovery = new Discovery({ ...base, acp });

  const [agents, git, keychain, port] = await Promise.all([
    discovery.findAll(),
    discovery.programs.find('git'),
    openKeychain(home),
    checkPort(home),
  ]);
  const node = { path: process.execPath, version: process.versions.node };
  const checkup: Checkup = { home: home.root, node, git, keychain: keychain.status, port, agents };
  console.log(json ? printableJson(checkup) : describe(checkup));
}

/** `JSON.stringify` leaves DEL and the C1 controls as they are, and terminals obey some. */
function printableJson(checkup: Checkup): string {
  return JSON.stringify(checkup, null, 2).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}
