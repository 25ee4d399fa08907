import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_EXIT_BASE = 128;

/** The first stop signal calls `stop`. A second exits at once, with the shell's code for it. */
export function onStopSignal(stop: () => void): void {
  let stopping = false;
  for (const signal of STOP_SIGNALS) {
    // electron-store brings a listener that raises the signal again, which would count as a second.
    process.removeAllListeners(signal);
    process.on(signal, () => {
      if (stopping) process.exit(SIGNAL_EXIT_BASE + constants.signals[signal]);
      stopping = true;
      stop();
    });
  }
}
