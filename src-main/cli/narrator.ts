import type { Fact } from '../api/events.ts';
import type { DelegationRecord, SessionView, TranscriptEntry } from '../api/views.ts';
import { excerpt } from '../base/truncate.ts';
import { askedBy, gistOf, howToAnswer, describeState } from './gate-words.ts';
import type { Screen } from './screen.ts';
import { bare, indented, short } from './words.ts';

/** A long result is cut short, so only its start is looked for in what was streamed. */
const RESULT_START_CHARS = 200;

interface Options {
  /** The delegation whose words and result go to stdout as they are. Others' are indented. */
  readonly lead?: string;
  /** Puts everything on stdout, with prompts and the output of calls. */
  readonly asLog?: boolean;
}

/** Tells facts in words. */
export class Narrator {
  readonly #screen: Screen;
  readonly #options: Options;
  readonly #names = new Map<string | undefined, string>();
  readonly #states = new Map<string, string>();
  /** By session, the last status of each of its calls. */
  readonly #calls = new Map<string, Map<string, string>>();
  #streamed = '';
  #streamsLead = true;
  /** What another agent has said since its last line break. */
  #unfinished?: { readonly who: string; readonly text: string };

  constructor(screen: Screen, options: Options) {
    this.#screen = screen;
    this.#options = options;
  }

  /**
   * What an agent elsewhere says on its way may be no part of its answer, so a pipe gets only the
   * result. A terminal would then show the answer twice.
   */
  meet({ guest }: SessionView): void {
    this.#streamsLead = !guest || this.#screen.isTerminal;
  }

  tell(fact: Fact): void {
    if ('entry' in fact) this.#tellEntry(fact.entry);
    else if ('session' in fact) this.#tellState(fact.session);
    else if ('delegation' in fact) this.#tellWork(fact.type, fact.delegation);
    else if ('item' in fact) this.#line(`${askedBy(fact.item)}\n${howToAnswer(fact.item)}`);
    else if ('agent' in fact) this.#line(`${fact.type}: ${bare(fact.agent.id)}`);
    else if ('from' in fact) this.#line(`${bare(fact.from)} was refused: ${fact.reason ?? ''}`);
    else if ('reason' in fact) this.#line(`Some events are missing here. ${fact.reason}`);
    else if ('change' in fact) {
      this.#line(`${fact.change.registry}/${fact.change.name}: ${fact.change.action}`);
    }
  }

  /** Gives out what was kept back for want of a line break. */
  flush(): void {
    const { who = '', text = '' } = this.#unfinished ?? {};
    this.#unfinished = undefined;
    if (text.trim() !== '') this.#line(text.trimEnd().replace(/^(?=.)/gm, () => `[${who}] `));
  }

  #tellWork(type: Fact['type'], work: DelegationRecord): void {
    const { id, from, to, status, prompt, result = '', error } = work;
    const isLead = id === this.#options.lead;
    const who = `${bare(to)} (${short(id)})`;
    this.#names.set(id, bare(to));
    if (isLead) this.#screen.status = `${bare(to)}: ${status}`;
    if (type === 'delegation.queued') {
      if (isLead) this.#line(`${who} is queued`);
    } else if (type === 'delegation.started') {
      const asked = this.#options.asLog && isLead ? `\n${indented(prompt)}` : ` ${excerpt(prompt)}`;
      this.#line(`${bare(from)} → ${who}:${asked}`);
    } else {
      if (isLead && !this.#hasStreamed(result)) {
        this.flush();
        this.#screen.endLine();
        this.#screen.stream(result);
      }
      if (isLead) this.#screen.endLine();
      this.#names.delete(id);
      const detail = error ?? (isLead ? '' : excerpt(result));
      this.#line(`${who} ${status}${detail && `: ${detail}`}`);
    }
  }

  /** A result has paragraph breaks that the stream had not. */
  #hasStreamed(result: string): boolean {
    const letters = (text: string): string => text.replace(/\s+/g, '');
    return letters(this.#streamed).includes(letters(result.slice(0, RESULT_START_CHARS)));
  }

  #tellState(session: SessionView): void {
    const { id, agent, state, delegation, cwd } = session;
    if (!session.live) return this.#forget(session);
    const [next] = session.held;
    this.#names.set(delegation, this.#names.get(delegation) ?? agent);
    if (delegation === this.#options.lead)
      this.#screen.status = `${agent}: ${describeState(session)}`;
    const now = `${state} ${next?.id ?? ''}`;
    const before = this.#states.get(id);
    this.#states.set(id, now);
    if (before === undefined && !session.guest && delegation === this.#options.lead)
      this.#line(`[${agent}] in ${cwd}`);
    if (state !== 'paused' || before === now) return;
    const controls = `flotilla step ${short(id)}, or flotilla resume ${short(id)}`;
    const denial = next ? `\n  Deny: flotilla deny ${short(next.id)}` : '';
    this.#line(`[${agent}] ${describeState(session)}\n  Go on: ${controls}${denial}`);
  }

  /** `logs -f` may run for weeks. */
  #forget({ id, delegation }: SessionView): void {
    this.#states.delete(id);
    this.#calls.delete(id);
    this.#names.delete(delegation);
  }

  #tellEntry({ session, delegation, event }: TranscriptEntry): void {
    const who = this.#names.get(delegation) ?? short(session);
    const isLead = delegation !== undefined && delegation === this.#options.lead;
    if (event.type === 'text') {
      if (event.role === 'message') this.#say(who, event.text, isLead && this.#streamsLead);
    } else if (event.type === 'notice') {
      this.#line(`[${who}] ${event.text}`);
    } else if (event.type === 'call' && event.status !== 'pending') {
      // What it says after a call is a new paragraph.
      if (isLead) this.#screen.endLine();
      const calls = this.#calls.getOrInsertComputed(session, () => new Map());
      const before = calls.get(event.call.id);
      calls.set(event.call.id, event.status);
      if (before === event.status) return;
      const wentWell = event.status === 'running' || event.status === 'completed';
      const gist = this.#options.asLog ? gistOf(event.call) : excerpt(gistOf(event.call));
      if (!wentWell) this.#line(`[${who}] ${event.status}: ${gist}`);
      else if (before === undefined) this.#line(`[${who}] ${event.call.kind}: ${gist}`);
      if (this.#options.asLog && event.output?.trim()) this.#line(indented(event.output.trimEnd()));
    }
  }

  #say(who: string, text: string, isLead: boolean): void {
    if (this.#unfinished?.who !== who) this.flush();
    if (isLead) {
      this.#streamed += text;
      this.#screen.stream(text);
      return;
    }
    const all = (this.#unfinished?.text ?? '') + text;
    const end = all.lastIndexOf('\n') + 1;
    this.#unfinished = { who, text: all.slice(0, end) };
    this.flush();
    this.#unfinished = { who, text: all.slice(end) };
  }

  #line(text: string): void {
    if (this.#unfinished) this.flush();
    this.#screen.line(text, this.#options.asLog ? process.stdout : process.stderr);
  }
}
