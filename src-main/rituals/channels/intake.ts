import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { newId } from '../../base/ids.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { Serial } from '../../base/serial.ts';
import type { RitualRun, RunStatus } from '../../history/ritual-run.ts';
import type { Delegation } from '../../plane/delegation.ts';
import { dispatch, type Dispatched, type Job } from '../job.ts';
import type { RunLog } from '../run-log.ts';
import { Generations, MAX_GENERATIONS } from './generations.ts';
import { jobFor, planFor, type Plan } from './plan.ts';
import { Rates } from './rates.ts';
import { UNIT, type Channel } from './schema.ts';
import type { ChannelParts } from './source.ts';

export const MAX_MESSAGE_BYTES = 128 * 1024;
const FEEDS_ITSELF =
  `Refused: ${MAX_GENERATIONS} messages in a row each came while the work of the one before ` +
  'was running, so the channel may be feeding itself.';

export interface Message {
  /** The same for a repeated delivery. Only its hash is stored. */
  readonly key: string;
  /** When it was made. Absent if no agent could have made it. */
  readonly madeAt?: number;
  /** Its sender can send it again, so being taken for part of a loop does not use it up. */
  readonly resendable?: boolean;
  /** The values for templates, asked for only if it is new. A refusal becomes its answer. */
  read(): Promise<Record<string, string>> | Record<string, string>;
  /** Gives the work to a session that is there already, if one fits. */
  carryOn?(from: string, job: Job, plan: Plan): Promise<Dispatched | undefined>;
}

export interface ChannelAnswer {
  /** The run's. */
  readonly id: string;
  readonly status: RunStatus;
  readonly result?: string;
  readonly error?: string;
}

export interface Receipt {
  readonly id: string;
  readonly repeated: boolean;
  readonly work?: Delegation;
  /** Resolves when the run is over. */
  readonly answer: Promise<ChannelAnswer>;
}

/** Every source's one way in: each message runs once, within its channel's bounds. */
export class Intake implements AsyncDisposable {
  readonly #parts: ChannelParts;
  readonly #runs: RunLog;
  readonly #rates: Rates;
  readonly #generations = new Generations();
  readonly #arrivals = new Serial();
  readonly #awaited = new Map<string, Promise<ChannelAnswer>>();
  /** Runs whose ending could not be stored. History would have them running until a restart. */
  readonly #unstored = new Map<string, RitualRun>();
  #halted = false;

  constructor(parts: ChannelParts, runs: RunLog) {
    this.#parts = parts;
    this.#runs = runs;
    this.#rates = new Rates(parts.clock);
  }

  get halted(): boolean {
    return this.#halted;
  }

  /** A message that this rejects is not used up, and may come again. */
  receive(channel: Channel, message: Message): Promise<Receipt> {
    return this.#arrivals.run(() => this.#receive(channel, message));
  }

  /** What is known of a run by now. */
  async answerOf(stored: RitualRun): Promise<ChannelAnswer> {
    const { id, status, delegation, note } = this.#unstored.get(stored.id) ?? stored;
    const work = await this.#parts.history.delegation(delegation ?? '');
    const told = status === 'interrupted' ? status : (work?.status ?? status);
    return { id, status: told, result: work?.result, error: work?.error ?? note };
  }

  halt(): void {
    this.#halted = true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.halt();
    await this.#arrivals.drained();
    await Promise.all(this.#awaited.values());
  }

  async #receive(channel: Channel, message: Message): Promise<Receipt> {
    const { history, clock } = this.#parts;
    const identity = { unit: UNIT, name: channel.name, key: hash('sha256', message.key) };
    const [first] = await history.rituals.runs({ ...identity, limit: 1 });
    if (first) {
      const answer = this.#awaited.get(first.id) ?? Promise.resolve(await this.answerOf(first));
      return { id: first.id, repeated: true, answer };
    }
    const plan = await planFor(this.#parts, channel);
    if (this.#halted) throw new Refusal('unavailable', 'Flotilla is quitting.');
    if (message.resendable) this.#generationOf(message);
    this.#rates.take(channel);
    const run: RitualRun = { ...identity, id: newId(), status: 'running', at: clock.now() };
    if (!(await this.#runs.claim(run))) return this.#receive(channel, message);

    const { id } = run;
    try {
      const dispatched = await this.#start(channel, message, plan);
      const answer = this.#follow(run, dispatched);
      this.#awaited.set(id, answer);
      return { id, repeated: false, work: dispatched.work, answer };
    } catch (error) {
      // Want of room passes, and is no fault of the message.
      if (error instanceof Refusal && error.kind === 'saturated') {
        this.#rates.giveBack(channel);
        await this.#runs.release(run);
        throw error;
      }
      const note = this.#parts.mask.text(messageOf(error));
      await this.#end({ ...run, status: 'failed', endedAt: clock.now(), note });
      return {
        id,
        repeated: false,
        answer: Promise.resolve({ id, status: 'failed', error: note }),
      };
    }
  }

  /** Refuses a message that is past `MAX_GENERATIONS`. */
  #generationOf({ madeAt }: Message): number {
    const generation = madeAt === undefined ? 1 : this.#generations.generationAt(madeAt);
    if (generation > MAX_GENERATIONS) throw new Refusal('denied', FEEDS_ITSELF);
    return generation;
  }

  async #start(channel: Channel, message: Message, plan: Plan): Promise<Dispatched> {
    const generation = this.#generationOf(message);
    const from = `channel:${channel.name}`;
    const job = jobFor(channel, await message.read());
    const dispatched =
      (await message.carryOn?.(from, job, plan)) ??
      (await dispatch(this.#parts, from, job, plan.brief));
    this.#generations.add(dispatched.work, generation);
    return dispatched;
  }

  async #end(run: RitualRun): Promise<void> {
    if (!(await this.#runs.save(run))) this.#unstored.set(run.id, run);
  }

  async #follow(run: RitualRun, { work, ended }: Dispatched): Promise<ChannelAnswer> {
    const { id } = run;
    await this.#runs.save({ ...run, delegation: work.id, session: work.session });
    const { outcome, endedAt, session } = await ended;
    const status = this.#halted && outcome.status !== 'completed' ? 'interrupted' : outcome.status;
    await this.#end({ ...run, status, endedAt, delegation: work.id, session });
    this.#awaited.delete(id);
    return this.#parts.mask.data({ id, status, result: outcome.result, error: outcome.error });
  }
}

/** An answer for a person to read. */
export function wordsOf({ status, result = '', error = '' }: ChannelAnswer): string {
  if (status === 'completed') return result.trim() === '' ? 'Done, with nothing to say.' : result;
  return `Not completed (${status}). ${error}\n\n${result}`.trim();
}

/** Text as an editor or a sender may have saved it: a BOM and CRLF make no difference. */
export function decodeMessage(bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new Refusal('invalid', 'The message is not UTF-8 text.');
  }
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}
