const RESULT_CODES = { busy: 5, io: 10, corrupt: 11, full: 13, 'not-a-database': 26 } as const;
/** An extended result code keeps the primary one in its low byte. */
const PRIMARY_CODE = 0xff;

export function isSqliteError(error: unknown, ...kinds: (keyof typeof RESULT_CODES)[]): boolean {
  if (!(error instanceof Error && 'errcode' in error)) return false;
  return kinds.some((kind) => RESULT_CODES[kind] === (Number(error.errcode) & PRIMARY_CODE));
}
