import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright';
import type { DelegationRecord } from '../../../src-main/api/views.ts';
import { packageRoot } from '../../../src-main/base/programs.ts';
import { launchApp } from '../../../tests/support/desktop.ts';
import { homeForPeers } from '../../contestants/flotilla.ts';
import { serve, servedBy, type Served } from '../../contestants/local.ts';
import { writeEntries, type Entries } from '../../entries.ts';
import { temporaryFolder } from '../../launch.ts';
import { untilShown, type Sight } from '../../page.ts';
import { KEYS } from '../../peer.ts';
import { poll } from './feature.ts';

const BIN = join(packageRoot, 'bin/flotilla.js');
const NEWEST_RUN = 'ol[aria-label="Runs"] li';

export interface FleetOptions {
  readonly entries?: Entries;
  readonly window?: boolean;
}

/** A built Flotilla, and each way into it. */
export interface Fleet extends Served, Window {
  readonly owner: AsyncDisposableStack;
  /** An empty folder to work in. */
  readonly folder: string;
  readonly mcp: (method: string, params?: object) => Promise<string>;
  readonly cli: (...args: string[]) => Promise<string>;
  /** Waits for a delegation's outcome. */
  readonly ended: (work: { id: string }) => Promise<DelegationRecord>;
}

interface Window {
  /** Goes to a route, and waits until a frame shows the text. */
  readonly show: (route: string, text: string) => Promise<unknown>;
  readonly sees: (sight: Sight) => Promise<unknown>;
  /** Goes to a screen that shows nothing of any feature. */
  readonly leave: () => Promise<unknown>;
  readonly press: (button: string) => Promise<void>;
  readonly fill: (field: string, text: string) => Promise<void>;
  readonly search: (words: string) => Promise<void>;
  readonly choose: (field: string, option: string) => Promise<unknown>;
  /** Presses a button on the Wiring screen, and waits until its run shows as completed. */
  readonly runs: (button: string) => Promise<unknown>;
}

export async function startFleet(
  owner: AsyncDisposableStack,
  { entries = {}, window = false }: FleetOptions = {},
): Promise<Fleet> {
  const folder = await temporaryFolder(owner);
  const home = await homeForPeers(owner);
  await writeEntries(home.workspace, entries);
  const app = window ? owner.use(await launchApp({ home })) : undefined;
  const served = app ? servedBy(app) : await serve(owner, { FLOTILLA_HOME: home.root });
  const { address, adminKey, api } = served;
  const env = { ...process.env, FLOTILLA_HOME: home.root, FLOTILLA_ADMIN_KEY: adminKey };
  const page = (): Page => {
    if (!app) throw new Error('this fleet has no window');
    return app.page;
  };

  return {
    ...served,
    ...windowOn(page),
    owner,
    folder,
    mcp: (method, params = {}) => askMcp(address, method, params),
    cli: async (...args) =>
      (await promisify(execFile)(process.execPath, [BIN, ...args], { env, maxBuffer: Infinity }))
        .stdout,
    ended: ({ id }) =>
      poll(
        () => api<DelegationRecord>(`/delegations/${id}`),
        ({ endedAt }) => endedAt !== undefined,
      ),
  };
}

async function askMcp(address: string, method: string, params: object): Promise<string> {
  const response = await fetch(`http://${address}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${KEYS.primary}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return response.text();
}

function windowOn(page: () => Page): Window {
  const sees: Window['sees'] = (sight) => untilShown(page(), sight);
  const press: Window['press'] = (name) =>
    page().getByRole('button', { name, exact: true }).first().click();
  return {
    sees,
    press,
    show: (route, text) => sees({ route, text }),
    leave: () => sees({ route: 'keys', text: 'Secrets' }),
    fill: (name, text) => page().getByRole('textbox', { name }).fill(text),
    search: (words) => page().getByRole('searchbox').fill(words),
    choose: (name, option) => page().getByRole('combobox', { name }).selectOption(option),
    runs: (button) =>
      Promise.all([sees({ text: 'Completed', within: NEWEST_RUN, anew: true }), press(button)]),
  };
}
