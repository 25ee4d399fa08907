import { resolve } from 'node:path';
import { homeFrom } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { onStopSignal } from '../base/signals.ts';
import type { StartFleet } from '../api/fleet.ts';
import { print, remark, type Format } from './output.ts';
import { printableJson } from './printable.ts';

export interface ServeOptions extends Format {
  readonly config?: string;
  readonly port?: number;
}

/** Runs the fleet until a stop signal, then drains it. */
export async function serve(
  startFleet: StartFleet,
  { config, port, json }: ServeOptions,
): Promise<void> {
  const stopAsked = new Promise<void>((stop) => onStopSignal(stop));
  const { env } = process;
  const configFile = config === undefined ? undefined : resolve(config);
  const fleet = await startFleet({ home: homeFrom(env), env, port, configFile, allowRemote: true });
  try {
    const { listening, keychain, warnings, workspace } = await fleet.operator.status.get();
    if (!listening.ok) {
      const advice = listening.freePort === undefined ? '' : ` Try --port ${listening.freePort}.`;
      throw new Refusal('unavailable', `Cannot listen: ${listening.error}.${advice}`);
    }
    for (const warning of warnings) remark(`Warning: ${warning}`);
    if (!keychain.available) {
      remark(
        `No keychain, so new keys and secrets are kept in memory only. ${keychain.reason ?? ''}`,
      );
    }
    const { url } = listening;
    const words = `Flotilla is listening on ${url}, with the workspace ${workspace}`;
    print(json ? printableJson({ url, workspace }) : words);
    await stopAsked;
  } finally {
    await fleet.stop();
  }
}
