import { setTimeout as sleep } from 'node:timers/promises';
import { Violation, type Check } from './report.ts';

/** Far more than anything needs, so that a busy machine fails no check. */
const PATIENCE_SECS = 90;
const FIRST_LOOK_MS = 20;
const SLOWEST_LOOK_MS = 250;

/** Looks until it finds something. `missing` says what is wrong if it never does. */
export async function eventually<Found>(
  check: Check,
  missing: () => string,
  look: () => Found | Promise<Found>,
): Promise<NonNullable<Exclude<Found, false>>> {
  const deadline = performance.now() + PATIENCE_SECS * 1000;
  for (let wait = FIRST_LOOK_MS; performance.now() < deadline; wait *= 2) {
    const found = await look();
    if (found) return found as NonNullable<Exclude<Found, false>>;
    await sleep(Math.min(wait, SLOWEST_LOOK_MS));
  }
  throw new Violation(check, `${missing()}, after ${PATIENCE_SECS} s`);
}

export async function inTime<Result>(
  check: Check,
  missing: string,
  result: Promise<Result>,
): Promise<Result> {
  const late = Promise.withResolvers<never>();
  using _timer = setTimeout(
    () => late.reject(new Violation(check, `${missing}, after ${PATIENCE_SECS} s`)),
    PATIENCE_SECS * 1000,
  );
  return await Promise.race([result, late.promise]);
}
