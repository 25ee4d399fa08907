import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright';
import type { DelegationRecord } from '../../../src-main/api/views.ts';
import { packageRoot } from '../../../src-main/base/programs.ts';
import { launchApp } from '../../../tests/support/desktop.ts';
import { homeForPeers } from '../../contestants/flotilla.ts';
import { serve, type Served } from '../../contestants/local.ts';
import { temporaryFolder } from '../../launch.ts';
import { KEYS } from '../../peer.ts';
import { poll } from './feature.ts';

const BIN = join(packageRoot, 'bin/flotilla.js');
const PATIENCE_MS = 120_000;

// What the functions that run in the page use of it. The DOM's own types clash with Node's streams.
declare const document: { readonly body: { readonly innerText: string } };
declare const location: { hash: string };
declare const requestAnimationFrame: (callback: () => void) => void;

export interface FleetOptions {
  /** By `unit/name`. */
  readonly entries?: Readonly<Record<string, object>>;
  readonly window?: boolean;
}

/** A built Flotilla, and each way into it. */
export interface Fleet extends Served {
  readonly owner: AsyncDisposableStack;
  /** An empty folder to work in. */
  readonly folder: string;
  readonly mcp: (method: string, params?: object) => Promise<string>;
  readonly cli: (...args: string[]) => Promise<string>;
  /** Waits for a delegation's outcome. */
  readonly ended: (work: { id: string }) => Promise<DelegationRecord>;
  /** Goes to a route, and waits until a frame shows the text. */
  readonly show: (route: string, text: string) => Promise<void>;
  /** Goes to a screen that shows nothing of any feature. */
  readonly leave: () => Promise<void>;
  readonly press: (button: string) => Promise<void>;
}

export async function startFleet(
  owner: AsyncDisposableStack,
  { entries = {}, window = false }: FleetOptions = {},
): Promise<Fleet> {
  const folder = await temporaryFolder(owner);
  const home = await homeForPeers(owner);
  for (const [place, entry] of Object.entries(entries)) {
    const file = join(home.workspace, `${place}.yaml`);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify(entry));
  }
  const app = window ? owner.use(await launchApp({ home })) : undefined;
  const { address, adminKey, api }: Served = app
    ? {
        address: new URL(app.url).host,
        adminKey: app.adminKey,
        api: (path, body) => app.api(path, body),
      }
    : await serve(owner, { FLOTILLA_HOME: home.root });
  const env = { ...process.env, FLOTILLA_HOME: home.root, FLOTILLA_ADMIN_KEY: adminKey };
  const page = (): Page => {
    if (!app) throw new Error('this fleet has no window');
    return app.page;
  };

  return {
    owner,
    folder,
    address,
    adminKey,
    api,
    mcp: (method, params = {}) => askMcp(address, method, params),
    cli: async (...args) =>
      (await promisify(execFile)(process.execPath, [BIN, ...args], { env, maxBuffer: Infinity }))
        .stdout,
    ended: ({ id }) =>
      poll(
        () => api<DelegationRecord>(`/delegations/${id}`),
        ({ endedAt }) => endedAt !== undefined,
      ),
    show: (route, text) => show(page(), route, text),
    leave: () => show(page(), 'keys', 'Secrets'),
    press: (name) => page().getByRole('button', { name, exact: true }).first().click(),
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

function show(page: Page, route: string, text: string): Promise<void> {
  return page.evaluate(
    async ({ hash, wanted, patience }) => {
      const began = performance.now();
      location.hash = hash;
      do {
        if (performance.now() - began > patience) throw new Error(`${wanted} never showed`);
        await new Promise<void>(requestAnimationFrame);
      } while (!document.body.innerText.includes(wanted));
    },
    { hash: `#/${route}`, wanted: text, patience: PATIENCE_MS },
  );
}
