import { basename } from 'node:path';
import type { Task } from '../../src-client/index.ts';
import type { Mask } from '../base/mask.ts';
import { OutputTail } from '../base/process/output-tail.ts';
import type { Program, Spawner } from '../base/process/spawner.ts';
import { readBounded } from '../base/read-bounded.ts';

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** Runs one program for each task. */
export class WorkerProgram {
  readonly #spawner: Spawner;
  readonly #mask: Mask;
  readonly #program: Program;
  readonly #name: string;
  /** A server gives a cancelled task's place away at once, before its processes are gone. */
  #cancelledAreGone: Promise<unknown> = Promise.resolve();

  constructor({ spawner, mask }: { spawner: Spawner; mask: Mask }, program: Program) {
    this.#spawner = spawner;
    this.#mask = mask;
    this.#program = program;
    this.#name = basename(program.command[0] ?? '');
  }

  /** Settles only when all that the program started is gone. */
  async run(task: Task): Promise<string> {
    const { signal } = task;
    await this.#cancelledAreGone;
    await task.checkpoint(`Run ${this.#name}`);
    const tree = await this.#spawner.spawn({ ...this.#program, signal });
    const cancel = (): void => {
      this.#cancelledAreGone = Promise.all([this.#cancelledAreGone, tree.stop()]).then(() => null);
    };
    signal.addEventListener('abort', cancel);
    if (signal.aborted) cancel();

    const errors = new OutputTail(tree.stderr, this.#mask);
    tree.stdin.end(task.prompt);
    const output = await readBounded(tree.stdout, MAX_OUTPUT_BYTES);
    if (!output) tree.stdout.destroy();
    const exit = output && (await tree.exited);
    await Promise.all([tree.stop(), errors.complete]);

    if (!output) throw new Error(`${this.#name} printed over ${MAX_OUTPUT_BYTES} bytes.`);
    if (exit === 0) return this.#mask.text(output.toString());
    const how = typeof exit === 'number' ? `exited with code ${exit}` : `was ended by ${exit}`;
    throw new Error(`${this.#name} ${how}.\n${errors.text}`.trim());
  }
}
