/** A refusal by the server, or the lack of a connection to it. */
export class FleetError extends Error {
  override readonly name = 'FleetError';
  /** The protocol's error code, which is negative, or the HTTP status of a refused connection. */
  readonly code?: number;

  constructor(message: string, code?: number) {
    super(message);
    this.code = code;
  }
}

/** What `task.checkpoint` rejects with when the person says no. The task may go on another way. */
export class CheckpointDenied extends Error {
  override readonly name = 'CheckpointDenied';
  readonly note: string;

  constructor(label: string, note: string) {
    super(`"${label}" was denied. ${note}`.trim());
    this.note = note;
  }
}

export function errorOf(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
