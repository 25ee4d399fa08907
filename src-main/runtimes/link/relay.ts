import type { Bus } from '../../base/bus.ts';
import type { Answer, Questions } from '../../gate/questions.ts';
import type { Delegation } from '../../plane/delegation.ts';
import type { Router } from '../../plane/router.ts';
import type { Usage } from '../../sessions/driver.ts';
import { isUngated } from '../../sessions/family.ts';
import type { Session } from '../../sessions/session.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { TranscriptEntry } from '../../sessions/transcript.ts';
import type { SessionView } from '../../sessions/view.ts';
import type { FarGate, FarGateParts } from './far-gate.ts';

export interface RelayParts {
  readonly bus: Bus;
  readonly router: Router;
  readonly sessions: Sessions;
  readonly questions: Questions;
}

/** Tells the initiator what the tree under one piece of its work does here, and nothing else. */
export class Relay implements Disposable {
  readonly #parts: RelayParts & FarGateParts;
  readonly #root: Delegation;
  readonly #gate: FarGate;
  readonly #sessions = new Map<string, Session>();
  readonly #usage = new Map<string, Usage>();
  readonly #subscriptions = new DisposableStack();
  /** The open questions that the initiator has been told of. */
  #questions = new Set<string>();
  /** The initiator was last told that nothing acts. */
  #claimedStill = false;

  constructor(parts: RelayParts & FarGateParts, root: Delegation, gate: FarGate) {
    const { bus } = parts;
    this.#parts = parts;
    this.#root = root;
    this.#gate = gate;
    const subscriptions = [
      bus.on('session.transcribed', ({ entry }) => this.#transcribed(entry)),
      bus.on('session.changed', (view) => this.#changed(view)),
      bus.on('delegation.started', ({ rootId }) => rootId === root.id && void this.#lookAgain()),
      bus.on('questions.changed', () => this.#followQuestions()),
    ];
    for (const subscription of subscriptions) this.#subscriptions.use(subscription);
  }

  async look(look: number): Promise<void> {
    const acting = await this.#acting();
    this.#claimedStill = acting.length === 0;
    this.#parts.send({ type: 'activity', look, acting });
  }

  async answer(id: string, answer: Answer): Promise<void> {
    const { questions, mayApprove } = this.#parts;
    if (this.#questions.has(id) && mayApprove()) await questions.answer(id, answer);
  }

  /** Ends what is left of the tree, since no call of it could pass the initiator's gate again. */
  async endTree(reason: string): Promise<void> {
    const ended = [...this.#sessions.values()].map((session) => session.end('cancelled', reason));
    for (const work of this.#liveWork()) {
      // A local agent's session reports its own turn, once its processes are gone.
      if (work.member?.kind !== 'local')
        this.#parts.router.cancel(work, this.#root.initiator, reason);
    }
    await Promise.all(ended);
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #liveWork(): Delegation[] {
    return this.#parts.router
      .live()
      .filter(({ rootId }) => rootId === this.#root.id)
      .toArray();
  }

  #transcribed({ session: id, delegation = '', event }: TranscriptEntry): void {
    const { router, sessions, send, mayApprove } = this.#parts;
    const joins = event.type === 'prompt' && router.get(delegation)?.rootId === this.#root.id;
    const session = joins ? sessions.get(id) : this.#sessions.get(id);
    if (!session) return;
    this.#sessions.set(id, session);
    if (event.type === 'call') {
      this.#gate.report(session, event.call, event.status, event.output);
    } else if (event.type === 'held' && event.needsApproval && !mayApprove()) {
      send({ type: 'notice', text: `${event.call.title} waits for approval there.` });
    } else if (event.type === 'notice') {
      if (!this.#gate.deciding) send(event);
    } else if (event.type === 'text' || event.type === 'plan') {
      if (delegation === this.#root.id) send(event);
    }
  }

  #changed({ id, usage }: SessionView): void {
    if (!this.#sessions.has(id)) return;
    void this.#lookAgain();
    const earlier = this.#usage.get(id) ?? {};
    if (usage.tokens === earlier.tokens && usage.costUsd === earlier.costUsd) return;
    this.#usage.set(id, usage);
    const total = (name: keyof Usage): number | undefined => {
      const amounts = [...this.#usage.values()].flatMap((used) => used[name] ?? []);
      return amounts.length > 0 ? amounts.reduce((sum, amount) => sum + amount) : undefined;
    };
    this.#parts.send({
      type: 'usage',
      usage: { tokens: total('tokens'), costUsd: total('costUsd') },
    });
  }

  #followQuestions(): void {
    const { questions, send, mayApprove } = this.#parts;
    const open = new Set<string>();
    for (const { id, session = '', kind, title, detail, choices } of questions.list()) {
      if (!this.#sessions.has(session) || (kind !== 'limit' && kind !== 'delegation')) continue;
      open.add(id);
      if (this.#questions.has(id)) continue;
      if (mayApprove()) send({ type: 'question', id, kind, title, detail, choices });
      else send({ type: 'notice', text: `${title}. That waits for an answer there.` });
    }
    for (const id of this.#questions.difference(open)) send({ type: 'answered', id });
    this.#questions = open;
  }

  async #lookAgain(): Promise<void> {
    if (!this.#claimedStill || (await this.#acting()).length === 0) return;
    this.#claimedStill = false;
    this.#parts.send({ type: 'stirred' });
  }

  async #acting(): Promise<string[]> {
    const live = (): Session[] =>
      [...this.#sessions.values()].filter(({ id }) => this.#parts.sessions.get(id));
    const background = await Promise.all(
      live().map(({ checkpoint }) => checkpoint.stillness.lookNow()),
    );
    const ungated = this.#liveWork().filter(isUngated);
    return [
      ...live().flatMap((session) => (rests(session) ? [] : session.agent.name)),
      ...ungated.map(({ member, to }) => member?.name ?? to),
      ...background.flat(),
    ];
  }
}

/** No call of it runs, and it waits for something other than its own model. */
function rests({ open, turn, waitsFor, checkpoint }: Session): boolean {
  const waits = !turn || checkpoint.gate.holds.length > 0 || waitsFor !== undefined;
  return open && waits && !checkpoint.stillness.busy;
}
