import { join } from 'node:path';
import { newId } from '../base/ids.ts';
import { Refusal } from '../base/refusal.ts';
import type { Delegation, Initiator } from '../plane/delegation.ts';
import type { Member, Runtime } from '../plane/member.ts';
import type { LocalAgent } from './agent.ts';
import { expandFolder, prepareFolder } from './folder.ts';
import { Session, type SessionParts } from './session.ts';
import type { Mode } from './view.ts';

export interface SessionRequest {
  readonly initiator: Initiator;
  readonly prompt: string;
  readonly mode: Mode;
  readonly cwd?: string;
  readonly paused?: boolean;
}

/** The live sessions. One that has ended is in history alone. */
export class Sessions implements Disposable {
  readonly #parts: SessionParts;
  readonly #live = new Map<string, Session>();
  readonly #definitions = new WeakMap<Runtime, () => LocalAgent>();
  readonly #subscriptions = new DisposableStack();
  #pausedAll = false;

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#subscriptions.use(parts.bus.on('delegation.queued', (turn) => this.#of(turn)?.changed()));
    this.#subscriptions.use(parts.bus.on('delegation.ended', (turn) => this.#turnEnded(turn)));
  }

  /** While it is on, new sessions start paused. */
  get pausedAll(): boolean {
    return this.#pausedAll;
  }

  get(id: string): Session | undefined {
    return this.#live.get(id);
  }

  all(): Session[] {
    return [...this.#live.values()];
  }

  /** How the router reaches a local agent. Work that names no session gets one of its own. */
  runtimeFor(currentDefinition: () => LocalAgent): Runtime {
    const runtime: Runtime = {
      needsDeadline: false,
      start: (delegation) => {
        const { initiator, prompt } = delegation;
        delegation.session ??= this.#open(currentDefinition(), {
          initiator,
          prompt,
          mode: 'run',
        }).id;
        const session = this.#of(delegation);
        if (!session?.open) return false;
        session.take(delegation);
        return true;
      },
      // Only ending the agent proves that it has stopped, so a session does not outlive this.
      abort: (delegation, reason) => {
        const state = delegation.status === 'timeout' ? 'failed' : 'cancelled';
        void this.#of(delegation)?.end(state, reason);
      },
    };
    this.#definitions.set(runtime, currentDefinition);
    return runtime;
  }

  /** Absent for a member that is no local agent. */
  definitionOf({ runtime }: Member): LocalAgent | undefined {
    return this.#definitions.get(runtime)?.();
  }

  async start(agent: LocalAgent, request: SessionRequest): Promise<Session> {
    const typed = request.cwd ?? agent.cwd;
    if (typed !== undefined) await prepareFolder(expandFolder(typed), this.#parts.home);
    const id = newId();
    // In this order, a refusal leaves no session behind.
    const stored = this.#enqueue(agent, id, request);
    const session = this.#open(agent, request, id);
    await stored;
    return session;
  }

  async prompt(session: Session, initiator: Initiator, prompt: string): Promise<Delegation> {
    if (session.mode === 'run') {
      throw new Refusal('conflict', 'A run takes one prompt. Start it in mode session for more.');
    }
    return this.#enqueue(session.agent, session.id, { initiator, prompt });
  }

  pauseAll(): void {
    this.#pausedAll = true;
    for (const session of this.#live.values()) session.checkpoint.pause();
    this.#parts.bus.emit('sessions.paused-all', true);
  }

  resumeAll(): void {
    this.#pausedAll = false;
    for (const session of this.#live.values()) session.checkpoint.resume();
    this.#parts.bus.emit('sessions.paused-all', false);
  }

  /** Ends every session because Flotilla is stopping. */
  async interrupt(): Promise<void> {
    await Promise.all(this.all().map((session) => session.end('interrupted', 'Flotilla quit.')));
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }

  #enqueue(
    { namespace, name }: LocalAgent,
    session: string,
    { initiator, prompt }: Pick<SessionRequest, 'initiator' | 'prompt'>,
  ): Promise<Delegation> {
    return this.#parts.router.enqueue({ initiator, namespace, target: { name }, prompt, session });
  }

  #open(agent: LocalAgent, request: SessionRequest, id = newId()): Session {
    const { initiator, prompt, mode } = request;
    const cwd = expandFolder(request.cwd ?? agent.cwd ?? join(this.#parts.home.scratch, id));
    const session = new Session(this.#parts, { id, agent, from: initiator.id, prompt, mode, cwd });
    if (request.paused === true || agent.startsPaused || this.#pausedAll)
      session.checkpoint.pause();
    this.#live.set(id, session);
    session.changed();
    void session.ended.then(() => this.#live.delete(id));
    return session;
  }

  #of({ session }: Delegation): Session | undefined {
    return session === undefined ? undefined : this.#live.get(session);
  }

  /** A session whose only turn left the queue unstarted has nothing to wait for. */
  #turnEnded(turn: Delegation): void {
    const session = this.#of(turn);
    if (!session) return;
    session.changed();
    if (session.view().turns > 0 || session.hasWork) return;
    void session.end(
      turn.status === 'cancelled' ? 'cancelled' : 'failed',
      turn.outcome?.error ?? '',
    );
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'sessions.paused-all': boolean;
  }
}
