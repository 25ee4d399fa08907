import { spawn } from 'node:child_process';
import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNAL_EXIT_BASE = 128;

interface RelayOptions {
  /** A signal this soon after another is the same one, passed on. */
  readonly echoMs?: number;
}

/**
 * Runs a program in this one's stead, and resolves to its exit code as a shell would give it.
 *
 * A terminal sends Ctrl-C to a whole process group, and a second signal means "stop at once". So
 * the program gets a group of its own, and hears each signal once, from here.
 */
export function relay(
  program: string,
  args: readonly string[],
  { echoMs = 0 }: RelayOptions = {},
): Promise<number> {
  // Windows has no signals to pass on: its console tells every process by itself.
  const hasSignals = process.platform !== 'win32';
  const child = spawn(program, args, { detached: hasSignals, stdio: 'inherit' });

  let lastPassedAt = -Infinity;
  const passOn = (signal: NodeJS.Signals): void => {
    if (!hasSignals || performance.now() - lastPassedAt < echoMs) return;
    lastPassedAt = performance.now();
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);

  const exited = new Promise<number>((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) => {
      resolve(signal ? SIGNAL_EXIT_BASE + constants.signals[signal] : Number(code));
    });
  });
  return exited.finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  });
}
