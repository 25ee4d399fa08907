import { createContext, Script } from 'node:vm';

const CALL = new Script('work()');
let context: { work?: unknown } | undefined;

/** Stops synchronous work that nothing else can, such as a regular expression, and then throws. */
export function withTimeLimit<Result>(ms: number, work: () => Result): Result {
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: ms }) as Result;
  } finally {
    context.work = undefined;
  }
}
