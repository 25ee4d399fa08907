import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { watch, type FSWatcher } from 'chokidar';

/** Long enough to span a save that renames, truncates and writes in separate steps. */
const QUIET_MS = 30;
/** A folder that never falls quiet is still reported this often. */
const MAX_DELAY_MS = 120;
const FOLDER_POLL_MS = 100;

/**
 * Calls `onChange` soon after anything directly inside `folder` may have changed, once for a
 * burst. The folder need not exist, and may be deleted and made again.
 */
export async function watchFolder(folder: string, onChange: () => void): Promise<AsyncDisposable> {
  const bursts = coalesce(onChange);
  let watcher = watchContents(folder, bursts.notice);

  // The system's watch dies with the folder, so a poll of the folder itself renews it.
  const onFolderChange = (now: Stats, before: Stats): void => {
    bursts.notice();
    if (now.ino === before.ino && now.birthtimeMs === before.birthtimeMs) return;
    watcher = watcher.then(async (stale) => {
      await stale.close();
      return watchContents(folder, bursts.notice).finally(bursts.notice);
    });
  };
  watchFile(folder, { interval: FOLDER_POLL_MS }, onFolderChange);
  await watcher;

  return {
    [Symbol.asyncDispose]: async (): Promise<void> => {
      unwatchFile(folder, onFolderChange);
      bursts.stop();
      await (await watcher).close();
    },
  };
}

function watchContents(folder: string, notice: () => void): Promise<FSWatcher> {
  const watcher = watch(folder, { depth: 0, ignoreInitial: true });
  // `raw` too, because chokidar drops a change that closely follows another. An error, such as an
  // unreadable file, is for the caller to meet when it reads the folder.
  watcher.on('all', notice).on('raw', notice).on('error', notice);
  return new Promise((resolve) =>
    watcher.once('ready', () => {
      resolve(watcher);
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
