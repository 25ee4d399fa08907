import type { EventEmitter } from 'node:events';
import { existsSync, renameSync, statSync } from 'node:fs';
import { destination, pino, type Logger } from 'pino';
import type { Mask } from './mask.ts';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

const MAX_LOG_BYTES = 10 * 1024 * 1024;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

/** Opens the log with secrets masked. A log that has grown large is set aside as `FILE.1`. */
export function openLog(file: string, mask: Mask): Log & Disposable {
  // With `sync: false`, pino flushes at exit until it succeeds, which on a full disk is never.
  const stream = destination({
    dest: file,
    sync: true,
    maxLength: MAX_UNWRITTEN_BYTES,
    mode: 0o600,
  });
  // A full disk must not take the fleet down with the log.
  stream.on('error', () => undefined);
  // Once it is full, pino drops each line without trying the disk again. An empty write does try.
  (stream as EventEmitter).on('drop', (line: string) => line !== '' && stream.write(''));

  let bytes = statSync(file).size;
  const streamWrite = (line: string): string => {
    if (bytes > MAX_LOG_BYTES) {
      bytes = 0;
      setAside(file, stream);
    }
    bytes += Buffer.byteLength(line);
    return mask.text(line);
  };
  const log = pino({ base: null, hooks: { streamWrite } }, stream);
  return Object.assign(log, {
    [Symbol.dispose]: (): void => {
      log.level = 'silent';
      stream.end();
    },
  });
}

function setAside(file: string, stream: ReturnType<typeof destination>): void {
  try {
    if (existsSync(file)) renameSync(file, `${file}.1`);
    stream.reopen();
  } catch {
    // The lines go on into the file that is open, and the next attempt comes at the next limit.
  }
}
