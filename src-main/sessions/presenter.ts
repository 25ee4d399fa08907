import { excerpt } from '../base/truncate.ts';
import type { Hold } from '../gate/call.ts';
import type { Ready, Usage } from './driver.ts';
import { actingBelow } from './family.ts';
import type { Life } from './machine.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';
import type { SessionSetup } from './setup.ts';
import { stateOf } from './state.ts';
import type { Turn } from './turn.ts';
import type { SessionRecord, SessionState, SessionView } from './view.ts';

/** The part of a record that cannot be observed, and so is noted as it happens. */
type Facts = Ready &
  Pick<SessionRecord, 'title' | 'turns' | 'delegation' | 'error' | 'createdAt' | 'endedAt'>;

/** What a session shows to its presenter alone. */
interface Inside {
  readonly life: Life;
  readonly turn?: Turn;
  readonly usage: Usage;
}

/** How one session looks from outside. It only reads the session, and never acts on it. */
export class Presenter {
  readonly #parts: SessionParts;
  readonly #session: Session;
  readonly #setup: SessionSetup;
  readonly #inside: () => Inside;
  #facts: Facts;
  #announcing = false;

  constructor(parts: SessionParts, session: Session, setup: SessionSetup, inside: () => Inside) {
    const { agent, earlier, prompt } = setup;
    this.#parts = parts;
    this.#session = session;
    this.#setup = setup;
    this.#inside = inside;
    this.#facts = {
      title: earlier?.title ?? agent.title ?? excerpt(parts.mask.text(prompt)),
      gate: agent.gate,
      conversation: earlier?.conversation,
      turns: earlier?.turns ?? 0,
      createdAt: earlier?.createdAt ?? parts.clock.now(),
    };
  }

  get facts(): Facts {
    return this.#facts;
  }

  get waitsFor(): SessionView['waitsFor'] {
    const { checkpoint, tree, delegator } = this.#session;
    if (tree.budget.reached && checkpoint.gate.holds.length > 0) return 'limit';
    if (checkpoint.waitsForThread) return 'thread';
    if (checkpoint.waitsForOverseer) return 'initiator';
    if (this.#inside().turn?.resumesAt !== undefined) return 'rate-limit';
    return delegator.waiting ? 'children' : undefined;
  }

  get held(): Hold[] {
    return this.#session.checkpoint.gate.holds.map((hold) => {
      const left = this.#inside().turn?.time.secsLeft(hold);
      return left === undefined
        ? hold
        : { ...hold, expiresAt: this.#parts.clock.now() + left * 1000 };
    });
  }

  get ownState(): SessionState {
    return this.#stateWith([]);
  }

  note(facts: Partial<Facts>): void {
    this.#facts = { ...this.#facts, ...facts };
  }

  noteTurn(delegation: string): void {
    this.note({ turns: this.#facts.turns + 1, delegation, error: undefined });
  }

  /** Once for all the changes of this tick. */
  announce(): void {
    if (this.#announcing) return;
    this.#announcing = true;
    queueMicrotask(() => {
      this.#announcing = false;
      this.#parts.bus.emit('session.changed', this.view());
    });
    // A pause above it may have been waiting for this.
    this.#session.parent?.changed();
  }

  view(): SessionView {
    const session = this.#session;
    const { gate, stillness, control } = session.checkpoint;
    const { mask, router } = this.#parts;
    const { life, turn } = this.#inside();
    const pauseRequested = gate.paused && session.open;
    const awaitsTree = pauseRequested && control !== 'pause-session';
    const stillRunning = awaitsTree ? actingBelow(router, session) : [];
    const ending = life.phase === 'ending' ? life.end?.state : undefined;
    return {
      ...this.#record(),
      state: this.#stateWith(stillRunning),
      live: life.phase !== 'ended',
      queue: router.queued(session.id).map(({ id, prompt }) => ({
        id,
        prompt: excerpt(mask.text(prompt)),
      })),
      held: this.held,
      pauseRequested,
      ending: ending === 'interrupted' ? 'cancelled' : ending,
      background: pauseRequested ? mask.data(stillness.background) : [],
      stillRunning,
      waitsFor: this.waitsFor,
      resumesAt: turn?.resumesAt,
      stalled: turn?.time.stalled ?? false,
    };
  }

  #record(): Omit<SessionRecord, 'state'> {
    const { id, agent, mode, cwd, thread, parent, judge, tree, checkpoint } = this.#session;
    const { from, ceiling, confinement } = this.#setup;
    const { life, usage } = this.#inside();
    const mayGoOn = life.end === undefined || life.end.state === 'interrupted';
    return {
      ...this.#parts.mask.data(this.#facts),
      id,
      namespace: agent.namespace,
      agent: agent.name,
      guest: agent.guest,
      from,
      mode,
      cwd,
      thread: thread?.id,
      branch: thread?.branch,
      parent: parent?.id,
      approval: judge.approval,
      ceiling,
      confinement,
      calls: checkpoint.calls,
      usage,
      spent: tree.budget.spent,
      leftPaused: checkpoint.pausedBy === 'person' && mayGoOn,
    };
  }

  #stateWith(stillRunning: readonly string[]): SessionState {
    const { gate, stillness, control } = this.#session.checkpoint;
    return stateOf({
      life: this.#inside().life,
      gate,
      waitsFor: this.waitsFor,
      still: stillness.still && stillRunning.length === 0,
      stepping: control.startsWith('step') && stillness.background.length === 0,
    });
  }
}
