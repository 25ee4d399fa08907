import { setTimeout as sleep } from 'node:timers/promises';
import type { InboxItem } from '../src-main/api/views.ts';
import type { Dice } from './dice.ts';
import { faultLists, type Fault } from './faults.ts';
import { rest, Setback, shrug } from './http.ts';
import { eventually } from './patience.ts';
import type { Lane } from './work/index.ts';
import type { Job } from './work/job.ts';
import type { Peers, World } from './world.ts';

const CHORES_MS = 500;

export interface Weather {
  readonly stormMs: number;
  readonly restarts: boolean;
}

/** Work under every fault once; and then, with all mended, every kind of work must complete. */
export class Round {
  readonly #world: World;
  readonly #peers: Peers;
  readonly #dice: Dice;
  #phase: 'storm' | 'calm' | 'over' = 'storm';

  constructor(world: World, peers: Peers, dice: Dice) {
    this.#world = world;
    this.#peers = peers;
    this.#dice = dice;
  }

  async play(lanes: readonly Lane[], { stormMs, restarts }: Weather): Promise<void> {
    const { fail } = this.#world.report;
    const chores = this.#doChores().catch(fail);
    const work = lanes.map((lane) => this.#work(lane, this.#dice.split()).catch(fail));
    const lists = faultLists(this.#world, restarts);
    await Promise.all(lists.map((list) => this.#strike(list, stormMs, this.#dice.split())));
    this.#phase = 'calm';
    const jobs = new Map(lanes.flatMap((lane) => Object.entries(lane.jobs)));
    const proofs = [...jobs].map(([name, job]) => this.#prove(name, job, this.#dice.split()));
    await Promise.all([...work, ...proofs]);
    this.#phase = 'over';
    await chores;
  }

  async #work({ jobs, restMs }: Lane, dice: Dice): Promise<void> {
    for (;;) {
      for (const [name, job] of dice.shuffled(Object.entries(jobs))) {
        if (this.#phase !== 'storm') return;
        await this.#run(name, job, dice.split());
        await sleep(restMs);
      }
    }
  }

  async #prove(name: string, job: Job, dice: Dice): Promise<void> {
    let ending = '';
    await eventually(
      'keeps working',
      () => `With no fault in force, "${name}" still ends as ${ending}`,
      async () => (ending = await this.#run(name, job, dice.split())) === 'completed',
    );
  }

  async #run(name: string, job: Job, dice: Dice): Promise<string> {
    const world = this.#world;
    const calm = this.#phase !== 'storm';
    try {
      const ending = await job({ world, peers: this.#peers, dice, token: world.newToken(), calm });
      world.report.count('Work', `${name}: ${ending}`);
      return ending;
    } catch (error) {
      if (!(error instanceof Setback)) throw error;
      world.report.count('Work', `${name}: ${error.kind}`);
      return `${error.kind} (${error.message})`;
    }
  }

  /** Each fault has an equal slot, and lasts for a part of it. */
  async #strike(faults: Record<string, Fault>, stormMs: number, dice: Dice): Promise<void> {
    const world = this.#world;
    const slotMs = Math.ceil(stormMs / Object.keys(faults).length);
    for (const [name, fault] of dice.shuffled(Object.entries(faults))) {
      const slotEnd = performance.now() + slotMs;
      const lastsMs = dice.below(slotMs);
      await sleep(dice.below(slotMs - lastsMs));
      const parts = { world, peers: this.#peers, dice: dice.split(), lasted: () => sleep(lastsMs) };
      world.report.note(`${name}, for ${lastsMs} ms`);
      const missing = (): string => `"${name}" finds nothing to strike`;
      await eventually('keeps working', missing, () => fault(parts));
      world.report.count('Fault', name);
      await sleep(Math.max(0, slotEnd - performance.now()));
    }
  }

  /** A file that is put back while agents work needs the person's consent. */
  async #doChores(): Promise<void> {
    const { machine, ledger, report } = this.#world;
    while (this.#phase !== 'over') {
      await ledger.settle().catch(shrug);
      const life = await machine.life();
      const inbox = await rest<{ items: InboxItem[] }>(life, 'GET /inbox').catch(shrug);
      for (const { id, kind } of inbox?.items ?? []) {
        if (kind !== 'consent') continue;
        if (await rest(life, `POST /inbox/${id}`, { decision: 'allow' }).catch(shrug))
          report.count('Evidence', 'controls: consent');
      }
      await sleep(CHORES_MS);
    }
  }
}
