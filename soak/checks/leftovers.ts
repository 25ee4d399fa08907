import { readdirSync, readFileSync } from 'node:fs';
import type { Life, Machine } from '../machine.ts';
import { eventually } from '../patience.ts';
import type { Weight } from '../programs/preload.ts';
import { demand } from '../report.ts';
import { ceilingAfter, MIB } from './growth.ts';

/** Room for what is opened once the link is up or on first use, and for a schedule's run. */
const SPARE_HANDLES = 12;

interface Holdings extends Weight {
  readonly files: number;
}

/** Compares what a Flotilla at rest holds with what it held before. */
export class Leftovers {
  readonly #machine: Machine;
  readonly #fresh: Holdings;
  readonly #rounds = new WeakMap<Life, Holdings[]>();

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
    const rounds = this.#rounds.get(life) ?? [];
    const most = {
      files: this.#fresh.files + SPARE_HANDLES,
      resources: this.#fresh.resources + SPARE_HANDLES,
      ...ceilingAfter(rounds),
    };
    let now = this.#fresh;
    await eventually(
      'left behind',
      () => `Flotilla holds ${inWords(now)}, but may hold ${inWords(most)}`,
      async () => fits((now = await holdingsOf(this.#machine)), most),
    );
    this.#rounds.set(life, [...rounds, now]);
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

function fits(now: Holdings, most: Holdings): boolean {
  const figures = ['files', 'resources', 'dataBytes', 'residentBytes'] as const;
  return figures.every((figure) => now[figure] <= most[figure]);
}

function inWords({ files, resources, dataBytes, residentBytes }: Holdings): string {
  const [data, resident] = [dataBytes, residentBytes].map((bytes) => (bytes / MIB).toFixed(2));
  return `${files} files, ${resources} timers and sockets, and ${String(data)} MiB of data (${String(resident)} resident)`;
}
