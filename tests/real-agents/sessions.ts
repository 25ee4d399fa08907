import { mkdtempSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, vi } from 'vitest';
import type { SessionView, TranscriptEntry } from '../../src-main/api/views.ts';
import type { RealAgents } from '../support/real-agent-vendors.ts';
import { INSTALL_TIMEOUT_MS, startRealFleet, type RealFleet } from '../support/real-agent.ts';

/** Several agents may be starting at once on a busy machine. */
const PATIENCE = { timeout: 50_000, interval: 100 };

/** One fleet for a test file. Gives a way to start a paused session in a new folder. */
export function useRealFleet(agents: RealAgents) {
  let fleet: RealFleet;
  const started: string[] = [];
  beforeAll(async () => {
    fleet = await startRealFleet(agents);
  }, INSTALL_TIMEOUT_MS);
  const cancel = (id: string) => fleet.api('POST', `/sessions/${id}/cancel`, {});
  // A test's sessions end with it. Those that were started before all tests end with the fleet.
  beforeEach(() => {
    const earlier = started.length;
    return () => Promise.all(started.splice(earlier).map(cancel));
  });
  afterAll(() => fleet.stop());

  return async (agent: string, promptIn: (cwd: string) => string, request = {}) => {
    const cwd = mkdtempSync(join(fleet.home, 'work-'));
    const body = { agent, prompt: promptIn(cwd), cwd, paused: true, ...request };
    const { id } = await fleet.api<SessionView>('POST', '/sessions', body);
    started.push(id);
    return sessionIn(fleet, id, cwd);
  };
}

function sessionIn(fleet: RealFleet, id: string, cwd: string) {
  const view = () => fleet.api<SessionView>('GET', `/sessions/${id}`);
  const entries = async () =>
    (await fleet.api<{ items: TranscriptEntry[] }>('GET', `/sessions/${id}/transcript`)).items;
  const transcript = async () => JSON.stringify(await entries());
  const reaches = async (expected: object) => {
    const settled = async () => {
      const now = await view();
      // A session that is over will not get there, so there is no use in waiting.
      if (now.live) expect(now).toMatchObject(expected);
      return now;
    };
    const last = await vi.waitFor(settled, PATIENCE).catch(view);
    expect(last, `${last.error ?? ''} ${(await transcript()).slice(-2000)}`).toMatchObject(
      expected,
    );
    return last;
  };
  return {
    fleet,
    cwd,
    view,
    entries,
    transcript,
    reaches,
    files: () => readdirSync(cwd).sort(),
    control: (name: string, body = {}) =>
      fleet.api<SessionView>('POST', `/sessions/${id}/${name}`, body),
    holds: (call: object) => reaches({ state: 'paused', held: [{ call }] }),
    /** The agent's processes, known by the folder that was made for this session alone. */
    processes: () => processesIn(cwd),
  };
}

function processesIn(folder: string) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      if (readlinkSync(`/proc/${pid}/cwd`) !== folder) return [];
      const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
      return { pid: Number(pid), parent: Number(parent) };
    } catch {
      return [];
    }
  });
}
