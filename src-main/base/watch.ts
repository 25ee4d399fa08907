import { statSync, unwatchFile, watch as watchEntries, watchFile } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { watch, type FSWatcher } from 'chokidar';

/** Long enough to span a save that renames, truncates and writes in separate steps. */
const QUIET_MS = 30;
/** A folder that never falls quiet is still reported this often. */
const MAX_DELAY_MS = 120;
/** For what the system does not report, such as a change on a network drive. */
const FOLDER_POLL_MS = 5000;

/** The identity of each folder from the watched one upwards. One that is missing has none. */
type Way = readonly { readonly path: string; readonly identity: string | undefined }[];

/**
 * Calls `onChange` soon after anything directly inside `folder` may have changed, once for a
 * burst. The folder need not exist, and may be deleted and made again.
 *
 * A watch wakes at each write in its folder, and a parent may be busy. So the parents are watched
 * only as far up as `quietTop`. It takes the poll to notice that a higher one was swapped.
 */
export async function watchFolder(
  folder: string,
  onChange: () => void,
  quietTop = folder,
): Promise<AsyncDisposable> {
  const bursts = coalesce(onChange);
  const look = (): Way => wayTo(resolve(folder), resolve(quietTop));
  let way: Way = [];
  let watchers = new DisposableStack();

  const followWay = (): void => {
    // Another look once it is watched, so that nothing is made unseen in between.
    for (let now = look(); !isDeepStrictEqual(now, way); now = look()) {
      using _stale = watchers;
      way = now;
      watchers = watchWay(way, renew);
    }
  };
  // The system's watch dies with the folder, so a watch on the way to it renews that.
  const renew = (): void => {
    const before = way[0]?.identity;
    followWay();
    bursts.notice();
    if (way[0]?.identity === before) return;
    contents = contents.then(async (watcher) => {
      await watcher.close();
      return watchContents(folder, bursts.notice).finally(bursts.notice);
    });
  };

  followWay();
  let contents = watchContents(folder, bursts.notice);
  watchFile(folder, { interval: FOLDER_POLL_MS }, renew);
  await contents;

  return {
    [Symbol.asyncDispose]: async (): Promise<void> => {
      unwatchFile(folder, renew);
      watchers.dispose();
      bursts.stop();
      await (await contents).close();
    },
  };
}

/** It leads up to `top`, and from there on to the first folder that exists. */
function wayTo(path: string, top: string): Way {
  const step = { path, identity: identityOf(path) };
  const parent = dirname(path);
  const isEnd = parent === path || (step.identity !== undefined && path.length <= top.length);
  return isEnd ? [step] : [step, ...wayTo(parent, top)];
}

/** Reports when a folder on the way comes or goes. */
function watchWay(way: Way, onChange: () => void): DisposableStack {
  const watchers = new DisposableStack();
  const names = new Set(way.map(({ path }) => basename(path)));
  for (const { path } of way) {
    try {
      const watcher = watchEntries(path, (_, entry) => {
        if (names.has(entry ?? '')) onChange();
      });
      watchers.adopt(watcher.on('error', onChange), () => watcher.close());
    } catch {
      // It is not there yet, or cannot be read, or has just gone, which the next look finds.
    }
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
