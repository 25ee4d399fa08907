import { newKey } from '../base/ids.ts';
import type { Call, Hold } from '../gate/call.ts';
import type { Confinement, Delegation, Ending, Report } from '../plane/delegation.ts';
import type { Thread } from '../threads/thread.ts';
import { AgentProcess } from './agent-process.ts';
import type { LocalAgent } from './agent.ts';
import { bind } from './binding.ts';
import { Checkpoint } from './checkpoint.ts';
import { WEAK_GATE } from './confinement.ts';
import { Delegator } from './delegator.ts';
import { dismissGuest, endDependants } from './dependants.ts';
import type { AgentUpdate, Launch } from './driver.ts';
import { Judge } from './judge.ts';
import {
  advance,
  newLife,
  type Effect,
  type End,
  type EndState,
  type Input,
  type Life,
} from './machine.ts';
import { Meter } from './meter.ts';
import type { SessionParts } from './parts.ts';
import { Presenter } from './presenter.ts';
import { Scribe } from './scribe.ts';
import type { SessionSetup } from './setup.ts';
import { Tickets } from './tickets.ts';
import type { Tree } from './tree.ts';
import { Turn } from './turn.ts';
import type { Mode, SessionState, SessionView } from './view.ts';

/** The actor: it feeds what happens to the state machine, and carries out the effects. */
export class Session {
  readonly id: string;
  readonly agent: LocalAgent;
  readonly mode: Mode;
  readonly tree: Tree;
  readonly parent?: Session;
  readonly confinement?: Confinement;
  /** Its bearer on `/mcp`. */
  readonly token = newKey();
  readonly judge: Judge;
  readonly checkpoint: Checkpoint;
  readonly delegator: Delegator;
  /** Resolves when its processes are gone and its state is final. */
  readonly ended: Promise<void>;
  thread?: Thread;
  readonly #parts: SessionParts;
  readonly #setup: SessionSetup;
  readonly #scribe: Scribe;
  readonly #meter: Meter;
  readonly #presenter: Presenter;
  readonly #tickets: Tickets;
  readonly #process: AgentProcess;
  readonly #end = Promise.withResolvers<undefined>();
  #life: Life;
  #turn?: Turn;

  constructor(parts: SessionParts, setup: SessionSetup) {
    const { id, agent, mode, tree, parent, earlier } = setup;
    const { clock } = parts;
    this.id = id;
    this.agent = agent;
    this.mode = mode;
    this.tree = tree;
    this.parent = parent;
    this.confinement = setup.confinement;
    this.ended = this.#end.promise;
    this.#parts = parts;
    this.#setup = setup;
    this.#life = { ...newLife(mode, agent.recovery), restorable: earlier !== undefined };
    this.#scribe = new Scribe(parts, { id, namespace: agent.namespace }, earlier?.lastSeq);
    this.#meter = new Meter(tree.budget, earlier?.usage);
    this.#presenter = new Presenter(parts, this, setup, () => ({
      life: this.#life,
      turn: this.#turn,
      usage: this.#meter.usage,
    }));
    this.judge = new Judge(parts, this, earlier?.approval ?? setup.ceiling);
    this.checkpoint = new Checkpoint(parts, this, this.#scribe, () => this.#process.background());
    this.checkpoint.calls = earlier?.calls ?? 0;
    this.delegator = new Delegator(parts, { ...agent, type: 'worker' }, setup.find, this);
    this.#tickets = new Tickets({
      report: (update) => this.hear(update),
      ask: async (call, withdrawn) =>
        this.turn ? this.checkpoint.ask(this.turn.id, call, withdrawn) : { decision: 'cancelled' },
    });
    this.#process = new AgentProcess(clock, agent.start, {
      prepare: (stopped) => this.#prepare(stopped),
      ready: (ready) => {
        this.#presenter.note(ready);
        if (this.confinement && ready.gate !== 'every-call') void this.end('failed', WEAK_GATE);
        else this.#feed({ type: 'ready', restorable: ready.conversation !== undefined });
      },
      report: (update) => this.hear(update),
      ask: (call, withdrawn) => this.#tickets.ask(call, withdrawn),
      lost: (cause, crashed = false) => this.#feed({ type: 'lost', cause, crashed }),
    });
  }

  get cwd(): string {
    return this.thread?.folder ?? this.#setup.cwd;
  }

  /** The delegation that it is working on. */
  get turn(): Delegation | undefined {
    return this.#turn?.delegation;
  }

  /** False from the moment that its ending begins. */
  get open(): boolean {
    return this.#life.end === undefined;
  }

  /** The state that it has, or will have once its processes are gone. */
  get endState(): EndState | undefined {
    return this.#life.end?.state;
  }

  get ready(): boolean {
    return this.#life.phase === 'ready';
  }

  /** Whether it has a turn, now or in its queue. */
  get hasWork(): boolean {
    return this.#turn !== undefined || this.#parts.router.queued(this.id).length > 0;
  }

  get waitsFor(): SessionView['waitsFor'] {
    return this.#presenter.waitsFor;
  }

  get held(): Hold[] {
    return this.#presenter.held;
  }

  /** Its state if nothing were below it. */
  get ownState(): SessionState {
    return this.#presenter.ownState;
  }

  take(delegation: Delegation): void {
    const { id, initiator, prompt } = delegation;
    const { clock } = this.#parts;
    const scribe = this.#scribe;
    this.#turn = new Turn({ clock, session: this, process: this.#process, scribe }, delegation);
    this.#presenter.noteTurn(id);
    scribe.delegation = id;
    scribe.write({ type: 'prompt', from: initiator.id, text: prompt });
    this.#feed({ type: 'turn', prompt });
  }

  /** Runs a tool of Flotilla's own `/mcp` once the gate has let it through. */
  useTool<Result>(
    call: Omit<Call, 'id'>,
    act: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.#tickets.use(call, act, signal);
  }

  hear(update: AgentUpdate): void {
    this.#turn?.hear(update);
    if (update.type === 'usage') {
      this.#meter.read(update.usage, this.turn);
      return this.changed();
    }
    if (update.type === 'call') {
      this.checkpoint.track(update.call, update.status);
      if (update.status !== 'pending' && update.status !== 'running')
        this.#tickets.void(update.call.id);
    }
    this.#scribe.write(update);
  }

  notice(text: string): void {
    this.#scribe.notice(text);
  }

  /** Writes the text that is still being gathered. */
  flush(): void {
    this.#scribe.flush();
  }

  /** Refuses its held calls, and drops its queue and its tree at once. The state follows its processes. */
  end(
    state: EndState,
    reason: string,
    status: Ending = state === 'failed' ? state : 'cancelled',
  ): Promise<void> {
    this.#feed({
      type: 'end',
      state,
      report: { status, error: state === 'completed' ? undefined : reason },
    });
    return this.ended;
  }

  view(): SessionView {
    return this.#presenter.view();
  }

  changed(): void {
    this.#presenter.announce();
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
        this.#tickets.voidAll();
        this.checkpoint.settle();
        this.#scribe.notice(`Restarting in ${effect.afterSecs} s. ${effect.cause}`);
        return this.#process.relaunch(effect.afterSecs);
      case 'prompt':
        return void this.#turn?.run(effect.text).then((report) => {
          if (report) this.#feed({ type: 'answered', report });
        });
      case 'report':
        return this.#report(effect.report);
      case 'stop':
        return void (this.#life.end && this.#stop(this.#life.end));
    }
  }

  async #prepare(stopped: AbortSignal): Promise<Launch> {
    if (this.agent.guest) return { session: this.id, cwd: this.cwd };
    this.thread ??= await bind(this.#parts, this.#setup, stopped);
    this.tree.threads.add(this.thread.id);
    this.#meter.restart();
    const url = this.#parts.toolsUrl();
    const tools = url === undefined ? undefined : { url, token: this.token };
    const { conversation } = this.#presenter.facts;
    return { session: this.id, cwd: this.cwd, conversation, tools };
  }

  #report(report: Report): void {
    const turn = this.#turn;
    if (!turn) return;
    turn[Symbol.dispose]();
    this.#turn = undefined;
    // Those who follow the work stop at its outcome, so its last words go first.
    this.#scribe.flush();
    this.#parts.router.report(turn.delegation, this.#parts.mask.data(report));
    // The router's outcome is the one that counts: a deadline may have come first.
    const counted = this.endState === 'interrupted' ? undefined : turn.delegation.outcome;
    const { status, error } = counted ?? report;
    if (status !== 'completed') this.#presenter.note({ error });
    this.#scribe.write({ type: 'outcome', status, error });
    this.#scribe.delegation = undefined;
  }

  async #stop(end: End): Promise<void> {
    const { router, clock } = this.#parts;
    this.checkpoint.gate.seal();
    await Promise.all([
      this.#process.stop(),
      this.agent.guest ? dismissGuest(router, this, end) : endDependants(router, this, end.state),
    ]);

    this.checkpoint.settle();
    this.#presenter.note({ endedAt: clock.now(), error: end.report.error });
    this.#feed({ type: 'gone' });
    this.#scribe[Symbol.dispose]();
    this.#end.resolve(undefined);
  }
}
