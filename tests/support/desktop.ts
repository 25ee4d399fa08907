import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright';
import { homeAt, type Home } from '../../src-main/base/home.ts';
import { newKey } from '../../src-main/base/ids.ts';
import { packageRoot } from '../../src-main/base/programs.ts';
import { electronProgram, sandboxFlags } from '../../src-main/cli/electron-runtime.ts';
import { end, PATIENCE, startDesktopSession, type DesktopSession } from './desktop-session.ts';
import { trayOf } from './desktop-tray.ts';
import { until } from './until.ts';

/** The folder that holds package.json and out/. */
export const APP_FOLDER = process.env.FLOTILLA_TEST_APP ?? packageRoot;

export interface LaunchOptions {
  /** Share these between launches to test a restart. By default the app gets its own. */
  desktop?: DesktopSession;
  home?: Home;
  /** Entries for workspace/agents. */
  agents?: { name: string; [field: string]: unknown }[];
  /** By default, any free port. */
  args?: string[];
  env?: Record<string, string>;
}

export type LaunchedApp = Awaited<ReturnType<typeof launchApp>>;

export function temporaryHome(): Home & Disposable {
  const root = mkdtempSync(join(tmpdir(), 'flotilla-app-'));
  const remove = () => {
    rmSync(root, { recursive: true, force: true });
  };
  return { ...homeAt(root), [Symbol.dispose]: remove };
}

/** Starts the built app in real Electron, and resolves once its fleet runs. */
export async function launchApp(options: LaunchOptions = {}) {
  await using owned = new AsyncDisposableStack();
  const desktop = options.desktop ?? owned.use(await startDesktopSession());
  const home = options.home ?? owned.use(temporaryHome());
  for (const agent of options.agents ?? []) {
    mkdirSync(join(home.workspace, 'agents'), { recursive: true });
    writeFileSync(join(home.workspace, 'agents', `${agent.name}.yaml`), JSON.stringify(agent));
  }

  const adminKey = newKey();
  const env = {
    ...desktop.env,
    FLOTILLA_HOME: home.root,
    FLOTILLA_ADMIN_KEY: adminKey,
    ...options.env,
  };
  const spy = join(import.meta.dirname, 'desktop-tray-spy.cts');
  const app = await _electron.launch({
    executablePath: electronProgram(),
    args: ['-r', spy, APP_FOLDER, ...sandboxFlags(), ...(options.args ?? ['--port', '0'])],
    env,
  });
  const child = owned.adopt(app.process(), end);
  const page = await app.firstWindow();
  page.setDefaultTimeout(PATIENCE.timeout);
  const tray = trayOf(app, desktop);
  await until(tray.menusBuilt, PATIENCE);

  const url = () => (JSON.parse(readFileSync(home.adminFile, 'utf8')) as { url: string }).url;
  const kept = owned.move();
  return {
    app,
    page,
    tray,
    desktop,
    home,
    env,
    adminKey,
    /** Null while it runs. */
    exitCode: () => child.exitCode,
    get url() {
      return url();
    },
    get port() {
      return Number(new URL(url()).port);
    },
    /** Calls the REST API as the operator: a POST if there is a body, else a GET. */
    async api<Answer>(path: string, body?: object, method = body ? 'POST' : 'GET') {
      const response = await fetch(`${url()}/api${path}`, {
        method,
        headers: { authorization: `Bearer ${adminKey}` },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return (await response.json()) as Answer;
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
