import { pino } from 'pino';
import { FleetError, joinAsWorker, type Labels, type Task } from '../../src-client/index.ts';
import { systemClock as clock } from '../base/clock.ts';
import { Mask } from '../base/mask.ts';
import type { Environment } from '../base/process/environment.ts';
import { findProgram, Spawner } from '../base/process/spawner.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { onStopSignal } from '../base/signals.ts';
import { print, type Format } from './output.ts';
import { printableJson } from './printable.ts';
import { WorkerProgram } from './worker-program.ts';

export interface WorkerFlags extends Format {
  readonly label?: Labels;
  readonly capacity: number;
  readonly allowInsecure?: boolean;
}

type Tell = (event: string, message: string, task?: string) => void;

/** Serves tasks until a stop signal, or until the fleet no longer accepts the key. */
export async function work(command: readonly string[], flags: WorkerFlags): Promise<void> {
  const env = { ...process.env };
  // The spawner's look at the login shell would inherit it.
  delete process.env.FLOTILLA_KEY;
  const cwd = process.cwd();
  await findProgram(command[0] ?? '', cwd, env.PATH);
  const key = env.FLOTILLA_KEY?.trim() ?? '';
  const mask = new Mask();
  mask.addAll([key, env.FLOTILLA_ADMIN_KEY ?? '']);
  await using spawner = new Spawner({ clock, log: pino({ level: 'error' }, process.stderr) });
  const program = new WorkerProgram({ spawner, mask }, { command, cwd, env: keyless(env, mask) });

  const tell: Tell = (event, message, task) => {
    print(flags.json ? printableJson({ event, task, message }) : message);
  };
  const stop = new AbortController();
  onStopSignal(() => stop.abort());
  try {
    const agent = await joinAsWorker((task) => narrate(task, program, tell), {
      key,
      labels: flags.label,
      capacity: flags.capacity,
      allowInsecure: flags.allowInsecure,
      extensions: ['checkpoint'],
      signal: stop.signal,
      onRetry: ({ message }) => tell('retrying', `${message} Trying again.`),
    });
    tell('joined', 'Joined the fleet, and waiting for tasks.');
    await agent.closed;
  } catch (error) {
    if (error instanceof FleetError) throw new Refusal('unavailable', error.message);
    if (!stop.signal.aborted) throw error;
  }
}

/** The program gets the variables of the shell that started the worker, but for Flotilla's keys. */
function keyless(env: Environment, mask: Mask): Environment {
  const isKey = ([name, value = '']: [string, string | undefined]): boolean =>
    /^FLOTILLA_(ADMIN_)?KEY$/i.test(name) || mask.text(value) !== value;
  return Object.fromEntries(Object.entries(env).filter((variable) => !isKey(variable)));
}

async function narrate(task: Task, program: WorkerProgram, tell: Tell): Promise<string> {
  const { id, from, signal } = task;
  tell('started', `${id}: received from ${from}`, id);
  try {
    const result = await program.run(task);
    signal.throwIfAborted();
    tell('completed', `${id}: completed`, id);
    return result;
  } catch (error) {
    if (signal.aborted) tell('cancelled', `${id}: ${messageOf(signal.reason)}`, id);
    else tell('failed', `${id}: ${messageOf(error)}`, id);
    throw error;
  }
}
