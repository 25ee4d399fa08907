import { addAbortListener } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newId } from '../../base/ids.ts';
import { messageOf } from '../../base/refusal.ts';
import type { DriverHost, StartDriver } from '../../sessions/driver.ts';
import type { Trial } from './finding.ts';

/** Nothing was asked of the agent, so nothing that it wants to do is allowed. */
const UNPROMPTED: DriverHost = {
  report: () => undefined,
  ask: () => Promise.resolve({ decision: 'cancelled' }),
  lost: () => undefined,
};

/** Starts an agent in an empty folder and opens a session. With no prompt, it costs nothing. */
export async function tryAgent(start: StartDriver, signal?: AbortSignal): Promise<Trial> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'flotilla-trial-'));
  const driver = start({ session: newId(), cwd: folder.path }, UNPROMPTED);
  using _onAbort = signal && addAbortListener(signal, () => void driver.stop());
  try {
    const { gate, gateNote, payer } = await driver.ready;
    return {
      ok: true,
      capabilities: [],
      options: [],
      ...driver.introduction,
      gate,
      gateNote,
      payer,
    };
  } catch (error) {
    return { ok: false, cause: messageOf(error) };
  } finally {
    await driver.stop();
  }
}
