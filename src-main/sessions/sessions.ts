import { newId } from '../base/ids.ts';
import { Refusal } from '../base/refusal.ts';
import type { Brief, Delegation, EndedDelegation, Initiator } from '../plane/delegation.ts';
import { logicalId, type Identity } from '../plane/identity.ts';
import type { Member, Runtime } from '../plane/member.ts';
import type { LocalAgent } from './agent.ts';
import { namesAThread, requireThread } from './binding.ts';
import { Delegator } from './delegator.ts';
import { prepareFolder, sessionFolder } from './folder.ts';
import { Guest, guestDefinition, type GuestTraits } from './guest.ts';
import { LiveSessions } from './live.ts';
import { Opener } from './opener.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';
import type { SessionSetup } from './setup.ts';
import type { Mode } from './view.ts';

export interface SessionRequest {
  readonly initiator: Initiator;
  readonly prompt: string;
  readonly mode: Mode;
  readonly cwd?: string;
  readonly thread?: string;
  readonly paused?: boolean;
  readonly ceiling?: SessionSetup['ceiling'];
  readonly confinement?: SessionSetup['confinement'];
}

/** How the rest of the fleet starts, finds and stops sessions. */
export class Sessions implements Disposable {
  readonly #parts: SessionParts;
  readonly #live: LiveSessions;
  readonly #opener: Opener;
  readonly #outsiders = new Map<string, Delegator>();
  readonly #definitions = new WeakMap<Runtime, () => LocalAgent>();
  readonly #subscriptions = new DisposableStack();
  readonly #withheld: Delegation[] = [];

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#live = new LiveSessions(parts);
    this.#opener = new Opener(this.#live, parts.home);
    this.#subscriptions.use(
      parts.bus.on('delegation.queued', (turn) => this.#live.of(turn)?.changed()),
    );
    // Work that no gate holds may leave the queue under a pause, which then no longer holds.
    this.#subscriptions.use(
      parts.bus.on('delegation.started', ({ brief }) => brief?.caller?.changed()),
    );
    this.#subscriptions.use(parts.bus.on('delegation.ended', (turn) => this.#turnEnded(turn)));
  }

  /** While it is on, new sessions start paused. */
  get pausedAll(): boolean {
    return this.#live.pausedAll;
  }

  readonly get = (id: string): Session | undefined => this.#live.get(id);

  all(): Session[] {
    return this.#live.all();
  }

  byToken(token: string): Session | undefined {
    return this.#live.byToken(token);
  }

  /** For an agent that only calls `/mcp`. Its handles last as long as this run of Flotilla. */
  delegatorFor(identity: Identity): Delegator {
    const id = logicalId(identity);
    return this.#outsiders.getOrInsertComputed(
      id,
      () => new Delegator(this.#parts, identity, this.get),
    );
  }

  /** How the router reaches a local agent. Work that names no session gets one of its own. */
  runtimeFor(currentDefinition: () => LocalAgent): Runtime {
    const runtime: Runtime = {
      needsDeadline: false,
      start: (delegation) => {
        delegation.session ??= this.#opener.openFor(delegation, currentDefinition()).id;
        const session = this.#live.of(delegation);
        if (!session?.open) return false;
        session.take(delegation);
        return true;
      },
      // Only ending the agent proves that it has stopped, so a session does not outlive this.
      abort: (delegation, reason) => {
        const state = delegation.status === 'timeout' ? 'failed' : 'cancelled';
        void this.#live.of(delegation)?.end(state, reason);
      },
    };
    this.#definitions.set(runtime, currentDefinition);
    return runtime;
  }

  /** Puts work that the member is starting elsewhere behind the gate. */
  openGuest(work: Delegation, member: Member, traits: GuestTraits = {}): Guest {
    const session = this.#opener.openFor(work, guestDefinition(member, traits));
    work.session = session.id;
    session.take(work);
    return new Guest(session);
  }

  /** Absent for a member that is no local agent. */
  definitionOf({ runtime }: Member): LocalAgent | undefined {
    return this.#definitions.get(runtime)?.();
  }

  async start(agent: LocalAgent, request: SessionRequest): Promise<Session> {
    const { initiator, prompt, mode, ceiling, confinement, thread: binding = 'auto' } = request;
    const id = newId();
    const typed = request.cwd ?? agent.cwd;
    const cwd = sessionFolder(this.#parts.home, id, typed);
    if (namesAThread(binding)) await requireThread(this.#parts, binding);
    else if (typed !== undefined) await prepareFolder(cwd, this.#parts.home);
    // In this order, a refusal leaves no session behind.
    const stored = this.#enqueue({ id, agent }, initiator, prompt, {
      cwd: request.cwd,
      thread: binding,
    });
    const session = this.#live.open({
      id,
      agent,
      from: initiator.id,
      prompt,
      mode,
      cwd,
      binding,
      ceiling,
      confinement,
    });
    if (request.paused) session.checkpoint.pause('person', 'pause-tree');
    await stored;
    return session;
  }

  /** Brings back a session that a restart interrupted, under its own id and with its context. */
  async revive(
    agent: LocalAgent,
    earlier: NonNullable<SessionSetup['earlier']>,
    initiator: Initiator,
    prompts: readonly string[],
  ): Promise<Session> {
    const { id, from, title: prompt, mode, cwd, confinement, thread: binding = 'auto' } = earlier;
    if (this.get(id)) throw new Refusal('conflict', 'The session is running again already.');
    const stored = prompts.map((text) => this.#enqueue({ id, agent }, initiator, text));
    const session = this.#live.open({
      id,
      agent,
      from,
      prompt,
      mode,
      cwd,
      binding,
      ceiling: earlier.ceiling,
      confinement,
      earlier,
    });
    if (earlier.spent) session.tree.budget.carryOver(earlier.spent);
    if (earlier.leftPaused) session.checkpoint.pause('person', 'pause-tree');
    await Promise.all(stored);
    return session;
  }

  async prompt(session: Session, initiator: Initiator, prompt: string): Promise<void> {
    if (session.mode === 'run') {
      throw new Refusal('conflict', 'A run takes one prompt. Start it in mode session for more.');
    }
    await this.#enqueue(session, initiator, prompt);
  }

  pauseAll(): void {
    this.#live.pausedAll = true;
    for (const { checkpoint } of this.all()) checkpoint.pause('person', 'pause-tree');
    this.#parts.bus.emit('sessions.paused-all', true);
  }

  /** For work that was withheld because of Pause all. */
  releaseOnResume(work: Delegation): void {
    this.#withheld.push(work);
  }

  resumeAll(): void {
    this.#live.pausedAll = false;
    for (const work of this.#withheld.splice(0)) this.#parts.router.release(work);
    for (const { checkpoint } of this.all()) checkpoint.resume('person');
    this.#parts.bus.emit('sessions.paused-all', false);
  }

  /** Ends every session. With `interrupted`, the next start offers to resume them. */
  async endAll(state: 'cancelled' | 'interrupted', reason: string): Promise<void> {
    await Promise.all(this.all().map((session) => session.end(state, reason)));
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #enqueue(
    { id, agent }: Pick<Session, 'id' | 'agent'>,
    initiator: Initiator,
    prompt: string,
    brief?: Brief,
  ): Promise<void> {
    const { namespace, name } = agent;
    return this.#parts.router.enqueue({
      initiator,
      namespace,
      target: { name },
      prompt,
      session: id,
      brief,
    }).stored;
  }

  /** A guest has nothing more to wait for, and nor has a session whose only turn never started. */
  #turnEnded(turn: EndedDelegation): void {
    const session = this.#live.of(turn);
    if (!session) return;
    session.changed();
    if (!session.agent.guest && (session.thread || session.hasWork)) return;
    const { status, error = '' } = turn.outcome;
    void session.end(status === 'completed' || status === 'cancelled' ? status : 'failed', error);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'sessions.paused-all': boolean;
  }
}
