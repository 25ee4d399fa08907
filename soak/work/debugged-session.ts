import type { SessionView } from '../../src-main/api/views.ts';
import type { Marks } from '../checks/marks.ts';
import { rest, shrug } from '../http.ts';
import { eventually } from '../patience.ts';
import type { World } from '../world.ts';
import { insist } from './operator.ts';

const FINAL = new Set(['completed', 'failed', 'cancelled']);

/** The most calls that may have passed the gate and have yet to act, at each of these moments. */
export interface UnderWay {
  readonly pausing: number;
  readonly paused: number;
  readonly ended: number;
}

export const ONE_AT_A_TIME: UnderWay = { pausing: 1, paused: 0, ended: 0 };
/** Each of a script's four calls may be in the background, or a parent beside three children. */
export const SIDE_BY_SIDE: UnderWay = { ...ONE_AT_A_TIME, pausing: 4 };
/** Flotilla cannot take back a call that a shared server has: a killed agent's, or a cancelled one. */
export const AT_A_SERVER: UnderWay = { pausing: 2, paused: 1, ended: 2 };
/** What runs elsewhere may be out of reach when its work ends. */
export const ELSEWHERE: UnderWay = { ...ONE_AT_A_TIME, ended: 1 };

interface Traits {
  readonly underWay: UnderWay;
  /** Whether it can be brought back after a restart. */
  readonly revives: boolean;
}

/** A session as a person drives it, with each control entered in its marks. */
export class DebuggedSession {
  readonly revives: boolean;
  readonly #marks: Marks;
  readonly #world: World;
  readonly #underWay: UnderWay;
  readonly #id: string;

  constructor(world: World, id: string, marks: Marks, { underWay, revives }: Traits) {
    this.revives = revives;
    this.#world = world;
    this.#underWay = underWay;
    this.#id = id;
    this.#marks = marks;
  }

  /** Waits until it stands at its gate, has ended, or was interrupted. */
  async standstill(): Promise<SessionView> {
    let view: SessionView | undefined;
    return eventually(
      'one outcome',
      () => `A session comes to no rest: ${JSON.stringify(view)}`,
      async () => {
        view = await insist<SessionView>(this.#world, `GET /sessions/${this.#id}`);
        const { state, held, waitsFor } = view;
        const atGate = state === 'paused' && (held.length > 0 || waitsFor === 'children');
        if (atGate) this.#marks.close('it was paused', this.#underWay.paused);
        if (FINAL.has(state)) this.#marks.close(`it was ${state}`, this.#underWay.ended);
        return (
          (atGate || FINAL.has(state) || state === 'waiting' || state === 'interrupted') && view
        );
      },
    );
  }

  async pause(): Promise<void> {
    if (await this.#control('pause'))
      this.#marks.close('it was told to pause', this.#underWay.pausing);
  }

  /** Comes after the answer to Pause all. */
  heldByPauseAll(): void {
    this.#marks.close('Pause all is on', this.#underWay.pausing);
  }

  /** Comes before the request that lifts its pause. */
  release(): void {
    this.#marks.allow(Infinity, 'it was resumed');
  }

  async step(): Promise<void> {
    this.#marks.allow(1, 'it took one step');
    await this.#control('step');
  }

  async resume(): Promise<void> {
    this.release();
    await this.#control('resume');
  }

  /** Brings an interrupted session back. It has no pause then, but still asks if its agent does. */
  async revive({ approval }: SessionView): Promise<void> {
    if (approval === 'full') await this.resume();
    else await this.#control('resume');
  }

  async decide(hold: string, decision: 'allow' | 'deny'): Promise<void> {
    if (decision === 'allow') this.#marks.allow(1, 'one call was approved');
    await this.#post(`/inbox/${hold}`, { decision }, decision);
  }

  async cancel(): Promise<void> {
    await this.#control('cancel');
  }

  #control(control: string): Promise<boolean> {
    return this.#post(`/sessions/${this.#id}/${control}`, {}, control);
  }

  /** False if it was not carried out, as when the session has just ended. */
  async #post(path: string, body: object, control: string): Promise<boolean> {
    const { machine, report } = this.#world;
    const done = await rest(await machine.life(), `POST ${path}`, body).catch(shrug);
    if (done) report.count('Evidence', `controls: ${control}`);
    return done !== undefined;
  }
}

export function isOver({ state }: SessionView): boolean {
  return FINAL.has(state);
}
