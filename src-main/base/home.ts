import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where everything lives inside `FLOTILLA_HOME`. */
export interface Home {
  readonly root: string;
  /** Configuration, fit for git. */
  readonly workspace: string;
  readonly settingsFile: string;
  readonly database: string;
  readonly lockFile: string;
  /** The running fleet's address and admin key, readable by the user alone. */
  readonly adminFile: string;
  readonly logFile: string;
  readonly adapters: string;
  /** Working folders for agents that were given none. */
  readonly scratch: string;
  /** The git worktrees that Flotilla made for threads. */
  readonly worktrees: string;
  /** Small records that Flotilla keeps for itself. */
  readonly state: string;
  /** Electron's profile and the window's preferences. */
  readonly desktop: string;
}

export function homeAt(folder: string): Home {
  const root = resolve(folder);
  const workspace = join(root, 'workspace');
  return {
    root,
    workspace,
    settingsFile: join(workspace, 'cp.toml'),
    database: join(root, 'history.db'),
    lockFile: join(root, 'fleet.lock'),
    adminFile: join(root, 'admin.json'),
    logFile: join(root, 'flotilla.log'),
    adapters: join(root, 'adapters'),
    scratch: join(root, 'scratch'),
    worktrees: join(root, 'worktrees'),
    state: join(root, 'state'),
    desktop: join(root, 'desktop'),
  };
}

export function homeFrom(env: NodeJS.ProcessEnv): Home {
  const chosen = env.FLOTILLA_HOME ?? '';
  return homeAt(chosen === '' ? envPaths('flotilla', { suffix: '' }).data : chosen);
}
