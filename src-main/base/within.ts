import type { Clock } from './clock.ts';

/** The outcome of `work`, or undefined once the time is up. */
export async function within<Result>(
  clock: Clock,
  milliseconds: number,
  work: Promise<Result>,
): Promise<Result | undefined> {
  const expiry = Promise.withResolvers<undefined>();
  const timer = clock.after(milliseconds, () => {
    expiry.resolve(undefined);
  });
  try {
    return await Promise.race([work, expiry.promise]);
  } finally {
    timer[Symbol.dispose]();
  }
}
