import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { startDesktopSession } from '../support/desktop-session.ts';
import {
  launchApp,
  temporaryHome,
  type LaunchedApp,
  type LaunchOptions,
} from '../support/desktop.ts';
import { temporaryProject } from './project.ts';

/**
 * One app for a file's tests, with scripted agents in a project that has these files.
 * After each test its work is cancelled, and an error in the page fails that test.
 */
export function sharedApp(files: Record<string, string>, fields: Record<string, object>) {
  const owned = new AsyncDisposableStack();
  const project = owned.use(temporaryProject(files));
  const agents = Object.entries(fields).map(([name, own]) => ({
    ...{ name, approval: 'full', command: scriptedAgentCommand, cwd: project.root },
    ...own,
  }));
  const pageErrors: string[] = [];
  let running: LaunchedApp;

  async function launch(options: LaunchOptions) {
    running = owned.use(await launchApp(options));
    running.page.on('pageerror', (error) => pageErrors.push(error.message));
  }

  beforeAll(async () => {
    const desktop = owned.use(await startDesktopSession());
    await launch({ desktop, home: owned.use(temporaryHome()), agents });
  });
  afterAll(() => owned.disposeAsync());
  afterEach(async () => {
    await running.api('/cancel-all', {});
    expect(pageErrors.splice(0)).toEqual([]);
  });

  return {
    project,
    agents,
    inProject: (name: string) => join(project.root, name),
    /** Stands for whichever launch is running. */
    app: new Proxy({} as LaunchedApp, { get: (_, key): unknown => Reflect.get(running, key) }),
    restart: async () => {
      await running[Symbol.asyncDispose]();
      await launch({ desktop: running.desktop, home: running.home });
    },
  };
}
