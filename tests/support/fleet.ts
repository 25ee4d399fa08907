import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { startFleet } from '../../src-main/fleet.ts';
import type { SessionState } from '../../src-main/sessions/view.ts';
import { scriptedAgentCommand } from './agents/index.ts';
import { temporaryFolder } from './folder.ts';

export const ADMIN_KEY = 'admin-key-for-tests-0123456789';

interface TestFleetOptions {
  /** The text of `cp.toml`. */
  settings?: string;
  /** Entries by name. One with no `command`, `preset` or `model` runs the scripted agent. */
  agents?: Record<string, object>;
  env?: NodeJS.ProcessEnv;
  /** The `root` of an earlier fleet, to start on what it left. */
  root?: string;
}

export type TestFleet = Awaited<ReturnType<typeof startTestFleet>>;

export async function writeAgent(workspace: string, name: string, entry: object) {
  const runs = ['command', 'preset', 'model'].some((key) => key in entry);
  const whole = { name, ...(runs ? {} : { command: scriptedAgentCommand }), ...entry };
  await mkdir(join(workspace, 'agents'), { recursive: true });
  await writeFile(join(workspace, 'agents', `${name}.yaml`), JSON.stringify(whole));
}

/** The whole fleet in this process, on a free port. It stops when the test ends. */
export async function startTestFleet(options: TestFleetOptions = {}) {
  const root = options.root ?? (await temporaryFolder());
  const home = homeAt(join(root, 'home'));
  const cwd = join(root, 'work');
  await mkdir(home.workspace, { recursive: true });
  await mkdir(cwd, { recursive: true });
  if (options.settings !== undefined) await writeFile(home.settingsFile, options.settings);
  for (const [name, entry] of Object.entries(options.agents ?? {})) {
    await writeAgent(home.workspace, name, { cwd, ...entry });
  }

  const env = { ...process.env, FLOTILLA_ADMIN_KEY: ADMIN_KEY, ...options.env };
  const fleet = await startFleet({ home, env, port: 0, allowRemote: true });
  onTestFinished(() => fleet.stop());
  const { operator } = fleet;
  const { listening } = await operator.status.get();
  if (!listening.ok) throw new Error(listening.error);

  return {
    root,
    home,
    /** The agents' working folder. */
    cwd,
    operator,
    api: fleet.api,
    url: listening.url,
    port: listening.port,
    stop: () => fleet.stop(),

    /** Calls `/api` over HTTP. */
    rest: async (method: string, path: string, body?: unknown, key = ADMIN_KEY) => {
      const response = await fetch(`${listening.url}/api${path}`, {
        method,
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      return { status: response.status, body: (await response.json()) as Record<string, unknown> };
    },

    /** Waits for a session to reach a state, and gives its view. */
    reaches: async (id: string, state: SessionState) => {
      const view = () => operator.sessions.get({ id });
      await expect.poll(view, { interval: 10 }).toMatchObject({ state });
      return view();
    },
  };
}
