/** Why a request was turned down. Each way in maps these to its own codes. */
export type RefusalKind =
  'invalid' | 'not-found' | 'denied' | 'conflict' | 'saturated' | 'unreachable' | 'unavailable';

/** An expected "no", whose message names the cause and is fit to show to the caller. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly kind: RefusalKind;

  constructor(kind: RefusalKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The innermost error, such as the refused connection behind a "fetch failed". */
export function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;
}
