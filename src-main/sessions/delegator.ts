import { Refusal } from '../base/refusal.ts';
import { exceedsBytes } from '../base/truncate.ts';
import type { Approval } from '../gate/call.ts';
import type {
  Delegation,
  DelegationRequest,
  Initiator,
  Report,
  Target,
} from '../plane/delegation.ts';
import { logicalId, type Identity } from '../plane/identity.ts';
import type { Member } from '../plane/member.ts';
import type { Thread } from '../threads/thread.ts';
import { Children, type Child } from './children.ts';
import { pause, resume, step } from './family.ts';
import { newsOf, progressOf, type ChildNews, type Progress } from './progress.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';
import { askConsent, checkLimits, checkThread, mayLeaveTheGate } from './spawn-rules.ts';
import type { Mode } from './view.ts';

const MAX_MESSAGE_BYTES = 64 * 1024;
const CONTROLS = { pause, step, resume };
const WHY_NO_SESSION: Partial<Record<Delegation['status'], string>> = {
  queued: 'has not started yet',
  running: 'runs outside the gate',
};

export interface Spawn {
  readonly target: Target;
  readonly prompt: string;
  readonly mode?: Mode;
  /** `auto`, `new`, `parent` or a thread's id. */
  readonly thread?: string;
  readonly cwd?: string;
  readonly budgetSecs?: number;
}

export interface Spawned {
  readonly handle: string;
  readonly assignedTo: string;
}

declare module '../plane/delegation.ts' {
  interface Brief {
    readonly mode?: Mode;
    readonly thread?: string;
    /** In place of the agent's own folder. */
    readonly cwd?: string;
    /** The thread that `auto`, `new` and `parent` start from. */
    readonly parentThread?: Thread;
    /** The most rights that it has without asking. */
    readonly ceiling?: Approval;
    readonly paused?: boolean;
    /** The agents that a rate limit has made give up this work. */
    readonly handedOverBy?: readonly string[];
    /** The session whose tool call made the work. */
    readonly caller?: Session;
    /** Where the child's messages to its parent go. */
    readonly tell?: (work: Delegation, message: string) => void;
  }
}

/** The delegation tools of one agent: a local session, or an outside agent with a key. */
export class Delegator {
  readonly #parts: SessionParts;
  readonly #namespace: string;
  readonly #initiator: Initiator;
  readonly #find: (id: string) => Session | undefined;
  readonly #session?: Session;
  readonly #children: Children;
  /** The open questions about children that would act outside the gate. */
  readonly #consents = new Map<Delegation, Disposable>();
  #waits = 0;
  /** Lent for as long as any wait lasts. */
  #slot?: Disposable;

  constructor(
    parts: SessionParts,
    identity: Identity,
    find: (id: string) => Session | undefined,
    session?: Session,
  ) {
    this.#parts = parts;
    this.#namespace = identity.namespace;
    this.#find = find;
    this.#session = session;
    this.#children = new Children(parts.clock);
    const agent = session?.agent.orchestrates ? undefined : { type: identity.type };
    this.#initiator = { id: logicalId(identity), agent, ended: (work) => this.#ended(work) };
  }

  /** It does nothing but wait for a child. */
  get waiting(): boolean {
    return this.#waits > 0;
  }

  agents(): readonly Member[] {
    return this.#parts.roster.members(this.#namespace);
  }

  /** `admitted` hears of the work before it is stored or started. */
  async spawn(
    { target, prompt, ...brief }: Spawn,
    admitted?: (work: Delegation) => void,
  ): Promise<Spawned> {
    const parts = this.#parts;
    const caller = this.#session;
    const children = this.#children.all();
    checkThread(brief.thread ?? 'auto', children, caller);
    if (caller) checkLimits(parts, caller, children);
    // An agent outside the gate is not held to the caller's rights, so the person must agree to it.
    const restricted = caller !== undefined && caller.judge.approval !== 'full';
    const withheld = restricted && !caller.confinement && mayLeaveTheGate(parts, caller, target);
    const localOnly = restricted && !withheld;
    const child = await this.#hand(
      { target, prompt, brief: { ...brief, localOnly }, withheld },
      admitted,
    );
    const { work } = child;
    if (withheld && !work.outcome) this.#consents.set(work, askConsent(parts, caller, work));
    return { handle: child.handle, assignedTo: child.work.to };
  }

  /** Gives another turn to a child that was spawned in mode `session`. */
  async followUp(handle: string, prompt: string): Promise<Spawned> {
    const { id, agent, mode } = this.#sessionOf(handle);
    if (mode === 'run')
      throw new Refusal('conflict', 'Only a child in mode session takes follow-ups.');
    if (this.#session) checkLimits(this.#parts, this.#session, this.#children.all(), 'follow-up');
    const child = await this.#hand({ target: { name: agent.name }, prompt, session: id });
    return { handle: child.handle, assignedTo: child.work.to };
  }

  /** Waits up to `waitMs` for an outcome or a message. If `signal` aborts, both are kept. */
  async check(handle: string, waitMs = 0, signal?: AbortSignal): Promise<Progress> {
    const child = this.#children.get(handle);
    const hasNews = (): boolean => child.work.outcome !== undefined || child.messages.length > 0;
    if (waitMs > 0) await this.#wait(hasNews, waitMs, signal);
    return progressOf(child, this.#find(child.work.session ?? ''));
  }

  /** Also ends a child in mode `session` that has finished its turn. */
  async cancel(handle: string, reason: string): Promise<void> {
    const child = this.#children.get(handle);
    const { work } = child;
    const session = work.status === 'queued' ? undefined : this.#find(work.session ?? '');
    if (!session && work.outcome) {
      throw new Refusal('conflict', `It has ended already, as ${work.status}.`);
    }
    child.collected ||= work.outcome === undefined;
    if (session && !session.agent.guest) await session.end('cancelled', reason);
    else this.#parts.router.cancel(work, this.#initiator, reason);
  }

  control(handle: string, control: keyof typeof CONTROLS): Progress {
    const session = this.#sessionOf(handle);
    CONTROLS[control](session, 'agent');
    return progressOf(this.#children.get(handle), session);
  }

  messageParent(message: string): void {
    const turn = this.#session?.turn;
    if (!turn?.brief?.tell)
      throw new Refusal('conflict', 'No agent waits for this work. Say it in your answer.');
    if (exceedsBytes(message, MAX_MESSAGE_BYTES)) {
      throw new Refusal('invalid', `A message may have ${MAX_MESSAGE_BYTES} bytes at most.`);
    }
    turn.brief.tell(turn, message);
  }

  /** For the end of a turn: waits for the children, and words what the parent has yet to hear. */
  async awaitNews(signal: AbortSignal): Promise<ChildNews[]> {
    const owed = this.#children
      .all()
      .filter(({ collected, messages }) => !collected || messages.length > 0);
    // A parent that has finished talking would never lift its own pause. One from above it stays.
    for (const { work } of this.#session?.checkpoint.pausedBy === 'agent' ? [] : owed) {
      const session = this.#find(work.session ?? '');
      if (session?.checkpoint.pausedBy === 'agent') resume(session, 'agent');
    }
    const allEnded = (): boolean => owed.every(({ work }) => work.outcome);
    await this.#wait(
      () => allEnded() || owed.some(({ messages }) => messages.length > 0),
      Infinity,
      signal,
    );
    return owed.flatMap((child) => newsOf(child.handle, progressOf(child)));
  }

  /** Lets another agent finish the turn, in the same thread and at no cost in depth. */
  async handOver(
    name: string,
    prompt: string,
    handedOverBy: readonly string[],
    signal: AbortSignal,
  ): Promise<Report> {
    const { work } = await this.#hand({
      initiator: { ...this.#initiator, agent: undefined },
      target: { name },
      prompt: `You are taking over from an agent that may have done part of this:\n\n${prompt}`,
      brief: { thread: 'parent', handedOverBy },
    });
    await this.#wait(() => work.outcome !== undefined, Infinity, signal);
    const child = this.#children.of(work);
    if (child) child.collected = true;
    return work.outcome ?? { status: 'cancelled' };
  }

  async #hand(
    request: Pick<DelegationRequest, 'target' | 'prompt'> & Partial<DelegationRequest>,
    admitted?: (work: Delegation) => void,
  ): Promise<Child> {
    const caller = this.#session;
    const parent = caller?.turn;
    if (caller && !(parent && caller.open)) throw new Refusal('conflict', 'The turn is over.');
    this.#children.makeRoom();
    const tell = (work: Delegation, message: string): void => {
      const child = this.#children.of(work);
      if (child) this.#children.deliver(child, message);
    };
    const { work, stored } = this.#parts.router.enqueue({
      initiator: this.#initiator,
      namespace: this.#namespace,
      parent,
      ...request,
      brief: {
        ...request.brief,
        ceiling: caller?.judge.approval,
        confinement: caller?.confinement,
        parentThread: caller?.agent.orchestrates ? undefined : caller?.thread,
        caller,
        tell,
      },
    });
    const child = this.#children.add(work);
    admitted?.(work);
    await stored.catch((error: unknown) => {
      child.collected = true;
      throw error;
    });
    return child;
  }

  async #wait(done: () => boolean, milliseconds: number, signal?: AbortSignal): Promise<void> {
    if (done()) return;
    const turn = this.#session?.turn;
    if (this.#waits++ === 0) this.#slot = turn && this.#parts.router.lendSlot(turn);
    this.#session?.changed();
    try {
      await this.#children.until(done, milliseconds, signal);
    } finally {
      if (--this.#waits === 0) this.#slot?.[Symbol.dispose]();
      this.#session?.changed();
    }
  }

  #ended(work: Delegation): void {
    const child = this.#children.of(work);
    if (child) child.thread = this.#find(work.session ?? '')?.thread;
    this.#consents.get(work)?.[Symbol.dispose]();
    this.#consents.delete(work);
    this.#children.wake();
    this.#session?.changed();
  }

  #sessionOf(handle: string): Session {
    const { work } = this.#children.get(handle);
    const session = this.#find(work.session ?? '');
    if (session?.open) return session;
    const why = WHY_NO_SESSION[work.status] ?? 'has ended, and its session with it';
    throw new Refusal('conflict', `That work ${why}.`);
  }
}
