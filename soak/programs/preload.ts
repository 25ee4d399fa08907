// Loaded into Flotilla with --import: it shifts the wall clock, and weighs the process on request.
import { isMainThread } from 'node:worker_threads';

export interface Weight {
  /** What a full collection leaves of the main thread's heap and buffers. */
  readonly heapBytes: number;
  readonly residentBytes: number;
  /** The timers, sockets and so on that keep it running. */
  readonly resources: number;
}

export type Order = { readonly shiftMs: number } | 'weigh';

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
  // Buffers that one collection frees are counted until the next.
  for (let pass = 0; pass < 2; pass++) globalThis.gc?.();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return {
    heapBytes: heapUsed + arrayBuffers,
    residentBytes: rss,
    resources: process.getActiveResourcesInfo().length,
  };
}
