import type { Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import { messageOf } from '../../base/refusal.ts';
import type { Questions } from '../../gate/questions.ts';
import { ancestorsOf, type Delegation, type Report } from '../../plane/delegation.ts';
import type { Member } from '../../plane/member.ts';
import type { Router } from '../../plane/router.ts';
import type { Guest } from '../../sessions/guest.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { Exchange, Hearer, Station, Talk } from './exchange.ts';
import { lineageOf } from './lineage.ts';
import type { VisitNews, AgentOffer, Order } from './messages.ts';

/** How long a cancelled session waits to hear that the far agent has stopped. */
const CONFIRM_MS = 10_000;
/** Calls and questions of one delegation that wait for this machine at once. */
const MAX_WAITING = 256;

export interface ErrandParts {
  readonly clock: Clock;
  readonly mask: Mask;
  readonly router: Router;
  readonly sessions: Sessions;
  readonly questions: Questions;
}

/** Where an errand goes. */
export interface Destination {
  readonly exchange: Exchange;
  readonly station: Station;
  readonly offer: AgentOffer;
  readonly member: Member;
}

type Of<Type> = Extract<VisitNews, { type: Type }>;

/** Work that this machine gave to another. A guest session stands for all that it does there. */
export class Errand implements Hearer<VisitNews> {
  /** Resolves once nothing more is expected from the other machine. */
  readonly over: Promise<void>;
  readonly #parts: ErrandParts;
  readonly #work: Delegation;
  readonly #station: Station;
  readonly #guest: Guest;
  readonly #talk: Talk<Order>;
  readonly #end: PromiseWithResolvers<void> = Promise.withResolvers();
  /** By call id. */
  readonly #asks = new Map<string, AbortController>();
  readonly #questions = new Map<string, Disposable>();
  #look?: { readonly look: number; readonly seen: (acting: string[]) => void };
  #patience?: Disposable;
  #hasSpoken = false;

  constructor(parts: ErrandParts, work: Delegation, to: Destination) {
    const { exchange, station, offer, member } = to;
    this.#parts = parts;
    this.#work = work;
    this.#station = station;
    this.over = this.#end.promise;
    const background = (): Promise<string[]> => this.#lookThere();
    this.#guest = parts.sessions.openGuest(work, member, { background, gone: this.over });
    this.#talk = exchange.call(station, this);
    const deadline = [work, ...ancestorsOf(work)].find((one) => one.deadline)?.deadline;
    this.#talk.send({
      type: 'work',
      namespace: offer.namespace,
      name: offer.name,
      metadataOnly: offer.metadataOnly,
      prompt: work.prompt,
      ...lineageOf(work),
      msLeft: deadline && deadline - parts.clock.now(),
      approval: this.#guest.session.judge.approval,
      listens: work.brief?.tell !== undefined,
    });
    this.#doubt();
  }

  hear(news: VisitNews): void {
    const { session } = this.#guest;
    if (news.type === 'outcome') return this.#conclude(news);
    if (!session.open) return;
    if (this.#asks.size + this.#questions.size > MAX_WAITING) {
      return this.broken(`Over ${MAX_WAITING} calls and questions of this work wait at once.`);
    }
    switch (news.type) {
      case 'ask':
        return void this.#ask(news);
      case 'withdraw':
        return this.#withdraw(news.callId);
      case 'question':
        return this.#question(news);
      case 'answered':
        return this.#dropQuestion(news.id);
      case 'activity':
        return news.look === this.#look?.look ? this.#look.seen(news.acting) : undefined;
      case 'stirred':
        return this.#doubt();
      case 'notice':
        return session.notice(`On ${this.#station.machine}: ${news.text}`);
      case 'tell':
        return this.#tell(news.text);
      default:
        this.#hasSpoken ||= news.type === 'text';
        return this.#guest.report(news);
    }
  }

  broken(fault?: string): void {
    const { machine, leaseSecs } = this.#station;
    if (fault !== undefined) this.#talk.send({ type: 'cancel', reason: fault });
    this.#conclude({
      status: fault === undefined ? 'target_disconnected' : 'failed',
      error: fault ?? `${machine} was out of reach for longer than its leaseSecs = ${leaseSecs}.`,
    });
  }

  /** The work has ended here, so it must end there. */
  abort(reason: string): void {
    const { machine, leaseSecs } = this.#station;
    this.#talk.send({ type: 'cancel', reason });
    if (this.#work.outcome?.cause === 'shutdown') return this.#close();
    this.#patience ??= this.#parts.clock.after(CONFIRM_MS, () => {
      this.#guest.session.notice(
        `${machine} has not confirmed that the work has stopped. No new call of it passes the ` +
          `gate, and ${machine} ends it within ${leaseSecs} s of losing touch.`,
      );
      this.#close();
    });
  }

  /** The link is going away. */
  abandon(reason: string): void {
    this.#talk.send({ type: 'cancel', reason });
    this.#conclude({ status: 'target_disconnected', error: reason });
  }

  #conclude({ status, result, error }: Report): void {
    const { router, mask } = this.#parts;
    // An agent with no session of its own says nothing but its result.
    this.#guest.finish(this.#hasSpoken ? undefined : result);
    router.report(this.#work, mask.data({ status, result, error }));
    this.#close();
  }

  #close(): void {
    this.#talk.finish();
    this.#patience?.[Symbol.dispose]();
    for (const id of this.#questions.keys()) this.#dropQuestion(id);
    this.#look?.seen([]);
    this.#end.resolve();
  }

  async #ask({ ask, call, wantsApproval }: Of<'ask'>): Promise<void> {
    this.#asks.get(call.id)?.abort();
    const withdrawn = new AbortController();
    this.#asks.set(call.id, withdrawn);
    // A denial's note goes back with the verdict, and the far session passes it on.
    const asked = { ...call, wantsApproval, hearsNote: true };
    const verdict = await this.#guest.ask(asked, withdrawn.signal);
    if (withdrawn.signal.aborted) return;
    this.#asks.delete(call.id);
    if (this.#guest.session.open) this.#talk.send({ type: 'verdict', ask, verdict });
    // Even a call that only delegates sets things going there.
    if (verdict.decision === 'allow') this.#doubt();
  }

  #withdraw(callId: string): void {
    const { checkpoint } = this.#guest.session;
    this.#asks.get(callId)?.abort();
    this.#asks.delete(callId);
    checkpoint.stillness.callStopped(callId);
    checkpoint.retry();
  }

  #doubt(): void {
    const { checkpoint } = this.#guest.session;
    checkpoint.stillness.doubt();
    checkpoint.retry();
  }

  /** Out of reach, it gets no answer, and so the session does not count as paused. */
  #lookThere(): Promise<string[]> {
    const { promise, resolve: seen } = Promise.withResolvers<string[]>();
    const look = (this.#look?.look ?? 0) + 1;
    // A later look finds out all that an earlier one wanted to know.
    void promise.then(this.#look?.seen);
    this.#look = { look, seen };
    this.#talk.send({ type: 'look', look });
    return promise;
  }

  #question({ id, kind, title, detail, choices }: Of<'question'>): void {
    const { questions, mask } = this.#parts;
    const { id: session, agent } = this.#guest.session;
    const wording = { kind, title: `On ${this.#station.machine}: ${title}`, detail, choices };
    this.#dropQuestion(id);
    this.#questions.set(
      id,
      questions.ask({ ...mask.data(wording), session, agent: agent.name }, ({ decision, note }) =>
        this.#talk.send({ type: 'answer', id, decision, note }),
      ),
    );
  }

  #dropQuestion(id: string): void {
    this.#questions.get(id)?.[Symbol.dispose]();
    this.#questions.delete(id);
  }

  #tell(message: string): void {
    const { session } = this.#guest;
    try {
      session.delegator.messageParent(message);
    } catch (refusal) {
      session.notice(`A message to its parent was dropped. ${messageOf(refusal)}`);
    }
  }
}
