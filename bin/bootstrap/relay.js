import { spawn } from 'node:child_process';
import { constants } from 'node:os';

const STOP_SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);
const SIGNAL_EXIT_BASE = 128;
/** Marks a process whose IPC channel leads to a relay. */
const RELAYED = 'FLOTILLA_RELAYED';

/**
 * Runs a program in this one's stead, and resolves to its exit code as a shell would give it.
 *
 * A terminal sends Ctrl-C to a whole process group, and a second signal means "stop at once". So
 * the program gets a group of its own, and hears each signal once, from here.
 *
 * @param {string} program
 * @param {readonly string[]} args
 * @param {object} [options]
 * @param {number} [options.echoMs] A signal this soon after another is the same one, passed on.
 * @param {boolean} [options.tied] The program is one of ours that calls {@link dieWithRelay}.
 * @returns {Promise<number>}
 */
export function relay(program, args, { echoMs = 0, tied = false } = {}) {
  // Windows has no signals to pass on: its console tells every process by itself.
  const hasSignals = process.platform !== 'win32';
  const child = spawn(program, args, {
    detached: hasSignals,
    stdio: tied ? ['inherit', 'inherit', 'inherit', 'ipc'] : 'inherit',
    env: { ...process.env, [RELAYED]: tied ? '1' : undefined },
  });

  let lastPassedAt = -Infinity;
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => {
    if (!hasSignals || performance.now() - lastPassedAt < echoMs) return;
    lastPassedAt = performance.now();
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);

  /** @type {Promise<number>} */
  const exited = new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) => {
      resolve(signal ? SIGNAL_EXIT_BASE + constants.signals[signal] : Number(code));
    });
  });
  return exited.finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  });
}

/** SIGKILL cannot be passed on, so the relayed program watches for its relay's sudden end. */
export function dieWithRelay() {
  if (!process.env[RELAYED]) return;
  Reflect.deleteProperty(process.env, RELAYED);
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel?.unref();
}
