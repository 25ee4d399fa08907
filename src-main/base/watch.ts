import { existsSync, statSync, unwatchFile, watch as watchEntries, watchFile } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';

/** Long enough to span a save that renames, truncates and writes in separate steps. */
const QUIET_MS = 30;
/** A folder that never falls quiet is still reported this often. */
const MAX_DELAY_MS = 120;
/** For what the system does not report, such as a change on a network drive. */
const FOLDER_POLL_MS = 5000;

/**
 * Calls `onChange` soon after anything directly inside `folder` may have changed, once for a
 * burst. The folder need not exist, and may be deleted and made again.
 */
export async function watchFolder(folder: string, onChange: () => void): Promise<AsyncDisposable> {
  const bursts = coalesce(onChange);
  // The system's watch dies with the folder, so a watch on the way to it renews that.
  const renew = (): void => {
    const stale = way;
    way = watchWayTo(resolve(folder), renew);
    stale.dispose();
    bursts.notice();
    const before = identity;
    identity = identityOf(folder);
    if (identity === before) return;
    contents = contents.then(async (watcher) => {
      await watcher.close();
      return watchContents(folder, bursts.notice).finally(bursts.notice);
    });
  };
  let way = watchWayTo(resolve(folder), renew);
  let identity = identityOf(folder);
  let contents = watchContents(folder, bursts.notice);
  watchFile(folder, { interval: FOLDER_POLL_MS }, renew);
  await contents;

  return {
    [Symbol.asyncDispose]: async (): Promise<void> => {
      unwatchFile(folder, renew);
      way.dispose();
      bursts.stop();
      await (await contents).close();
    },
  };
}

/**
 * Reports when `path` comes or goes. A parent may be busy, and so is watched only while its child
 * is missing; it is watched first, so that nothing is made unseen in between.
 */
function watchWayTo(path: string, onChange: () => void, child?: string): DisposableStack {
  const name = basename(path);
  const watchers =
    name === '' || existsSync(path)
      ? new DisposableStack()
      : watchWayTo(dirname(path), onChange, name);
  try {
    const watcher = watchEntries(path, (_, entry) => {
      if (entry === name || entry === child) onChange();
    });
    watchers.adopt(watcher.on('error', onChange), () => watcher.close());
  } catch {
    // It is not there yet, or cannot be read, or has just gone, which the poll then finds.
  }
  return watchers;
}

function identityOf(folder: string): string | undefined {
  try {
    const { ino, birthtimeNs } = statSync(folder, { bigint: true });
    return `${ino} ${birthtimeNs}`;
  } catch {
    return undefined;
  }
}

function watchContents(folder: string, notice: () => void): Promise<FSWatcher> {
  const watcher = watch(folder, { depth: 0, ignoreInitial: true });
  // `raw` too, because chokidar drops a change that closely follows another. An error, such as an
  // unreadable file, is for the caller to meet when it reads the folder.
  watcher.on('all', notice).on('raw', notice).on('error', notice);
  return new Promise((ready) =>
    watcher.once('ready', () => {
      ready(watcher);
    }),
  );
}

function coalesce(action: () => void): { notice: () => void; stop: () => void } {
  let timer: NodeJS.Timeout | undefined;
  let due: number | undefined;
  let stopped = false;
  const fire = (): void => {
    due = undefined;
    action();
  };
  return {
    notice: (): void => {
      if (stopped) return;
      const now = performance.now();
      due ??= now + MAX_DELAY_MS;
      if (due < now + QUIET_MS) return;
      clearTimeout(timer);
      timer = setTimeout(fire, QUIET_MS);
    },
    stop: (): void => {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
