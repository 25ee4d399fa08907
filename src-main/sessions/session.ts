import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf } from '../base/refusal.ts';
import { excerpt } from '../base/truncate.ts';
import type { Delegation, Initiator, Report } from '../plane/delegation.ts';
import type { Router } from '../plane/router.ts';
import type { LocalAgent } from './agent.ts';
import { AgentProcess } from './agent-process.ts';
import { Checkpoint } from './checkpoint.ts';
import type { AgentUpdate, Ready, Usage } from './driver.ts';
import { prepareFolder } from './folder.ts';
import { advance, newLife, type Effect, type EndState, type Input, type Life } from './machine.ts';
import { Scribe } from './scribe.ts';
import { stateOf } from './state.ts';
import { MAX_ANSWER_CHARS, Turn } from './turn.ts';
import type { Mode, SessionView } from './view.ts';
import { Watchdog } from './watchdog.ts';

export interface SessionParts {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly home: Home;
  readonly router: Router;
}

export interface SessionSetup {
  readonly id: string;
  readonly agent: LocalAgent;
  readonly from: string;
  readonly prompt: string;
  readonly mode: Mode;
  readonly cwd: string;
}

/** The actor: it feeds what happens to the state machine, and carries out the effects. */
export class Session {
  readonly id: string;
  readonly agent: LocalAgent;
  readonly checkpoint: Checkpoint;
  /** Resolves when its processes are gone and its state is final. */
  readonly ended: Promise<void>;
  readonly #parts: SessionParts;
  readonly #setup: SessionSetup;
  readonly #scribe: Scribe;
  readonly #process: AgentProcess;
  readonly #createdAt: number;
  readonly #end = Promise.withResolvers<undefined>();
  #life: Life;
  #turn?: Turn;
  #watchdog?: Watchdog;
  #ready?: Ready;
  #usage: Usage = {};
  #turns = 0;
  #latestTurn?: string;
  #error?: string;
  #endedAt?: number;
  #announcing = false;

  constructor(parts: SessionParts, setup: SessionSetup) {
    const { id, agent, cwd } = setup;
    const { clock, mask, home } = parts;
    this.id = id;
    this.agent = agent;
    this.ended = this.#end.promise;
    this.#parts = parts;
    this.#setup = setup;
    this.#createdAt = clock.now();
    this.#life = newLife(setup.mode, agent.recovery);
    this.#scribe = new Scribe(parts, { id, namespace: agent.namespace });
    this.checkpoint = new Checkpoint({
      clock,
      mask,
      scribe: this.#scribe,
      rights: { approval: agent.approval, cwd, home },
      lookInBackground: () => this.#process.background(),
      changed: () => this.changed(),
    });
    this.#process = new AgentProcess(clock, agent.start, {
      prepare: async () => {
        await prepareFolder(cwd, home);
        return { session: id, cwd, conversation: this.#ready?.conversation };
      },
      ready: (ready) => {
        this.#ready = ready;
        this.#feed({ type: 'ready', restorable: ready.conversation !== undefined });
      },
      report: (update) => this.#hear(update),
      ask: (call, withdrawn) =>
        this.#turn
          ? this.checkpoint.ask(this.#turn.delegation.id, call, withdrawn)
          : Promise.resolve({ decision: 'cancelled' }),
      lost: (cause, crashed = false) => this.#feed({ type: 'lost', cause, crashed }),
    });
  }

  get mode(): Mode {
    return this.#setup.mode;
  }

  /** False from the moment that its ending begins. */
  get open(): boolean {
    return this.#life.end === undefined;
  }

  /** Whether it has a turn to step through, now or in its queue. */
  get hasWork(): boolean {
    return this.#turn !== undefined || this.#queue().length > 0;
  }

  take(delegation: Delegation): void {
    const { id, initiator, prompt } = delegation;
    this.#turn = new Turn(delegation);
    this.#turns++;
    this.#latestTurn = this.#scribe.delegation = id;
    this.#error = undefined;
    this.#scribe.write({ type: 'prompt', from: initiator.id, text: prompt });
    this.#feed({ type: 'turn', prompt });
  }

  /** Refuses its held calls and drops its queue at once. The state follows its processes. */
  end(state: EndState, reason: string): Promise<void> {
    this.#feed({ type: 'end', state, reason });
    return this.ended;
  }

  view(): SessionView {
    const { id, agent, checkpoint } = this;
    const { gate, stillness, stepped } = checkpoint;
    const { from, mode, cwd, prompt } = this.#setup;
    const { mask } = this.#parts;
    const life = this.#life;
    const ending = life.phase === 'ending' ? life.end?.state : undefined;
    return {
      id,
      namespace: agent.namespace,
      agent: agent.name,
      from,
      title: excerpt(mask.text(prompt)),
      mode,
      cwd,
      approval: agent.approval,
      state: stateOf({ life, gate, still: stillness.still, stepped }),
      gate: this.#ready?.gate ?? agent.gate,
      payer: this.#ready?.payer,
      conversation: this.#ready?.conversation,
      delegation: this.#latestTurn,
      turns: this.#turns,
      calls: checkpoint.calls,
      usage: this.#usage,
      error: mask.data(this.#error),
      createdAt: this.#createdAt,
      endedAt: this.#endedAt,
      live: life.phase !== 'ended',
      queue: this.#queue().map((turn) => ({
        id: turn.id,
        prompt: excerpt(mask.text(turn.prompt)),
      })),
      held: gate.holds,
      pauseRequested: gate.paused && this.open,
      ending: ending === 'interrupted' ? 'cancelled' : ending,
      background: gate.paused && this.open ? mask.data(stillness.background) : [],
      stalled: this.#watchdog?.stalled ?? false,
    };
  }

  /** Announces the view once for all the changes of this tick. */
  changed(): void {
    if (this.#announcing) return;
    this.#announcing = true;
    queueMicrotask(() => {
      this.#announcing = false;
      this.#parts.bus.emit('session.changed', this.view());
    });
  }

  #queue(): Delegation[] {
    return this.#parts.router
      .queued()
      .filter(({ session }) => session === this.id)
      .toArray();
  }

  #feed(input: Input): void {
    const [life, ...effects] = advance(this.#life, input);
    this.#life = life;
    for (const effect of effects) this.#carryOut(effect);
    this.changed();
  }

  #carryOut(effect: Effect): void {
    switch (effect.type) {
      case 'launch':
        return this.#process.launch();
      case 'relaunch':
        this.#settle();
        this.#scribe.notice(`${effect.cause} Restarting it in ${effect.afterSecs} s.`);
        return this.#process.relaunch(effect.afterSecs);
      case 'prompt':
        return void this.#converse(effect.text);
      case 'report':
        return this.#report(effect.report);
      case 'stop':
        return void this.#stop();
    }
  }

  async #converse(text: string): Promise<void> {
    this.#watchdog ??= this.#watchForSilence();
    const ending = await this.#process.prompt(text).then(
      (status) => status && { status },
      (error: unknown) => ({ status: 'failed' as const, error: messageOf(error) }),
    );
    if (!ending) return;
    this.#settle();
    const notes = this.checkpoint.takeNotes();
    if (notes.length > 0 && ending.status !== 'failed') {
      this.#turn?.breakParagraph();
      return this.#converse(notes.join('\n\n'));
    }
    this.#feed({ type: 'answered', report: { ...ending, result: this.#turn?.answer } });
  }

  #watchForSilence(): Watchdog {
    const limitSecs = this.agent.silenceTimeoutSecs;
    const { gate, stillness } = this.checkpoint;
    const cause = `The agent hangs: it was silent for longer than silenceTimeoutSecs = ${limitSecs}.`;
    return new Watchdog(this.#parts.clock, {
      limitSecs,
      excused: () => gate.holds.length > 0 || stillness.busy,
      stalledChanged: () => this.changed(),
      hung: () => void this.end('failed', cause),
    });
  }

  #hear(update: AgentUpdate): void {
    this.#watchdog?.heard();
    if (update.type === 'usage') {
      this.#usage = { ...this.#usage, ...update.usage };
      return this.changed();
    }
    if (update.type === 'call') this.checkpoint.track(update.call, update.status);
    this.#scribe.write(update);
    this.#turn?.hear(update);
    if ((this.#turn?.answer.length ?? 0) > MAX_ANSWER_CHARS) {
      void this.end('failed', `The agent's answer is over ${MAX_ANSWER_CHARS} characters.`);
    }
  }

  #settle(): void {
    this.#watchdog?.[Symbol.dispose]();
    this.#watchdog = undefined;
    this.checkpoint.settle();
  }

  #report(report: Report): void {
    const delegation = this.#turn?.delegation;
    if (!delegation) return;
    this.#turn = undefined;
    this.#parts.router.report(delegation, report);
    // The router's outcome is the one that counts: a deadline may have come first.
    const { status, error } = delegation.outcome ?? report;
    if (status !== 'completed') this.#error = error;
    this.#scribe.write({ type: 'outcome', status, error });
    this.#scribe.delegation = undefined;
  }

  async #stop(): Promise<void> {
    this.checkpoint[Symbol.dispose]();
    this.#settle();
    const self: Initiator = { id: `${this.agent.namespace}/${this.agent.name}` };
    for (const turn of this.#queue()) this.#parts.router.cancel(turn, self, 'its session ended');
    await this.#process.stop();
    this.#endedAt = this.#parts.clock.now();
    this.#error = this.#life.end?.report.error;
    this.#feed({ type: 'gone' });
    this.#scribe[Symbol.dispose]();
    this.#end.resolve(undefined);
  }
}
