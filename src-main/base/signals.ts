import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_EXIT_BASE = 128;

/** The first stop signal calls `stop`. A second exits at once, with the shell's code for it. */
export function onStopSignal(stop: () => void): void {
  // A write past a file size limit must only fail. Node ignores this signal, but write-file-atomic
  // brings a listener that ends the process unless there is another.
  process.on('SIGXFSZ', () => undefined);
  let stopping = false;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      if (stopping) process.exit(SIGNAL_EXIT_BASE + constants.signals[signal]);
      stopping = true;
      stop();
    });
  }
}
