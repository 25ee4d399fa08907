import { isDeepStrictEqual } from 'node:util';

/** Whether going from one value of a field to another gives more rights. */
export type Raises<Value> = (before: Value, after: Value) => boolean;

export function differs(before: unknown, after: unknown): boolean {
  return !isDeepStrictEqual(before, after);
}

/** For a list of what is allowed. */
export function gainsItem(before: readonly unknown[], after: readonly unknown[]): boolean {
  return after.some((item) => !before.includes(item));
}

/** For a table of bounds. */
export function liftsBound<Key extends string>(
  before: Readonly<Record<Key, number>>,
  after: Readonly<Record<Key, number>>,
): boolean {
  return (Object.keys(after) as Key[]).some((key) => after[key] > before[key]);
}

/** For levels, given from the fewest rights to the most. */
export function climbs<Level>(levels: readonly Level[]): Raises<Level> {
  return (before, after) => levels.indexOf(after) > levels.indexOf(before);
}
