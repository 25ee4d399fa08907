import { readdirSync, readFileSync } from 'node:fs';
import type { Life, Machine } from '../machine.ts';
import { eventually } from '../patience.ts';
import type { Weight } from '../programs/preload.ts';
import { demand } from '../report.ts';

const MIB = 1024 * 1024;
/** Room for what is opened once the link is up or on first use, and for a schedule's run. */
const SPARE_HANDLES = 12;
/** Room for compiled code, and for the lists of recent things to fill up to their bounds. */
const SPARE_HEAP_MIB = 8;

interface Holdings extends Weight {
  readonly files: number;
}

/** Compares what a Flotilla at rest holds with what it held before. */
export class Leftovers {
  readonly #machine: Machine;
  readonly #fresh: Holdings;
  /** The heap grows as code is loaded, so each process is held to its own first round's. */
  readonly #firstHeap = new WeakMap<Life, number>();

  /** For a Flotilla that has had no work yet. */
  static async watch(machine: Machine): Promise<Leftovers> {
    return new Leftovers(machine, await holdingsOf(machine));
  }

  private constructor(machine: Machine, fresh: Holdings) {
    this.#machine = machine;
    this.#fresh = fresh;
  }

  /** Resolves to the figures, in words. */
  async check(): Promise<string> {
    const life = await this.#machine.life();
    this.#checkLog();
    await this.noProcessesBut(life.pid);
    let now = await holdingsOf(this.#machine);
    const first = { ...this.#fresh, heapBytes: this.#firstHeap.get(life) ?? now.heapBytes };
    this.#firstHeap.set(life, first.heapBytes);
    await eventually(
      'left behind',
      () => `Flotilla holds ${inWords(now)}, but at first held ${inWords(first)}`,
      async () => fits((now = await holdingsOf(this.#machine)), first),
    );
    return inWords(now);
  }

  async noProcessesBut(flotilla?: number): Promise<void> {
    const others = (): string[] =>
      this.#machine.processes().flatMap(({ pid, command }) => (pid === flotilla ? [] : command));
    await eventually(
      'left behind',
      () => `These still run: ${others().join('; ')}`,
      () => others().length === 0,
    );
  }

  /** An error that Flotilla caught only by its last resort shows nowhere else. */
  #checkLog(): void {
    const lines = readFileSync(this.#machine.home.logFile, 'utf8').split('\n');
    const bug = lines.find((line) =>
      /a listener failed|"type":"(Type|Range|Reference)Error"/.test(line),
    );
    demand(bug === undefined, 'keeps working', `The log shows a bug: ${String(bug)}`);
  }
}

async function holdingsOf(machine: Machine): Promise<Holdings> {
  const { pid } = await machine.life();
  return { ...(await machine.weigh()), files: readdirSync(`/proc/${pid}/fd`).length };
}

function fits(now: Holdings, first: Holdings): boolean {
  return (
    now.files <= first.files + SPARE_HANDLES &&
    now.resources <= first.resources + SPARE_HANDLES &&
    now.heapBytes <= first.heapBytes + SPARE_HEAP_MIB * MIB
  );
}

function inWords({ files, resources, heapBytes, residentBytes }: Holdings): string {
  const [heap, resident] = [heapBytes, residentBytes].map((bytes) => (bytes / MIB).toFixed(1));
  return `${files} files, ${resources} timers and sockets, and ${String(heap)} MiB of heap (${String(resident)} resident)`;
}
