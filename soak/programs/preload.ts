// Loaded into Flotilla with --import: it shifts the wall clock, and weighs the process on request.
import { getHeapSpaceStatistics } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

export interface Weight {
  /** The main thread's live objects and buffers. Compiled code comes and goes, so it is left out. */
  readonly dataBytes: number;
  /** The whole process, with history's thread and SQLite. */
  readonly residentBytes: number;
  /** The timers, sockets and so on that keep it running. */
  readonly resources: number;
}

export type Order = { readonly shiftMs: number } | 'weigh';

const CODE_SPACE = /code|trusted/;

let shiftMs = Number(process.env.SOAK_SHIFT_MS);
const trueNow = Date.now.bind(Date);
Date.now = () => trueNow() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, subclass) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], subclass) as Date,
});

if (isMainThread) {
  process.on('message', (order: Order) => {
    if (order === 'weigh') process.send?.(weigh());
    else ({ shiftMs } = order);
  });
  process.channel?.unref();
}

function weigh(): Weight {
  // Only this flavour gives back the young generation, which work stretches by up to 128 MiB.
  globalThis.gc?.({ type: 'major', execution: 'sync', flavor: 'last-resort' });
  const { arrayBuffers, rss } = process.memoryUsage();
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => !CODE_SPACE.test(space_name));
  return {
    dataBytes: spaces.reduce((sum, space) => sum + space.space_used_size, arrayBuffers),
    residentBytes: rss,
    resources: process.getActiveResourcesInfo().length,
  };
}
