import type { Delegation } from '../plane/delegation.ts';
import type { ChangeRecord } from '../registry/change.ts';
import type { SessionRecord } from '../sessions/view.ts';
import { rowOf } from './delegation-row.ts';
import type { Batch, Transcribed } from './messages.ts';

export const MAX_BACKLOG_MIB = 64;
const MAX_CHARACTERS = MAX_BACKLOG_MIB * 1024 * 1024;
/** Stands for the memory that a record takes beyond its content. */
const RECORD_OVERHEAD = 500;

/** What is yet to be written. It holds live delegations, so one that changes twice is sent once. */
export class Backlog {
  readonly #delegations = new Set<Delegation>();
  readonly #sessions = new Map<string, SessionRecord>();
  #transcript: Transcribed[] = [];
  readonly #changes: ChangeRecord[] = [];
  #size = 0;
  /** The changes that found no room. */
  dropped = 0;

  /** About how many characters it holds. */
  get size(): number {
    return this.#size;
  }

  addDelegation(delegation: Delegation): void {
    const { prompt, outcome } = delegation;
    const report = (outcome?.result?.length ?? 0) + (outcome?.error?.length ?? 0);
    if (this.#delegations.has(delegation)) this.#size += report;
    else if (this.#admit(prompt.length + report)) this.#delegations.add(delegation);
  }

  addSession(session: SessionRecord): void {
    if (this.#sessions.has(session.id) || this.#admit(0)) this.#sessions.set(session.id, session);
  }

  addTranscribed(transcribed: Transcribed): void {
    if (this.#admit(JSON.stringify(transcribed).length)) this.#transcript.push(transcribed);
  }

  addChange(change: ChangeRecord): void {
    if (this.#admit(0)) this.#changes.push(change);
  }

  /** Takes over what came while this backlog was failing to be written, as far as it has room. */
  absorb(newer: Backlog): this {
    for (const delegation of newer.#delegations) this.addDelegation(delegation);
    for (const session of newer.#sessions.values()) this.addSession(session);
    for (const transcribed of newer.#transcript) this.addTranscribed(transcribed);
    for (const change of newer.#changes) this.addChange(change);
    this.dropped += newer.dropped;
    return this;
  }

  toBatch(isPrivate: (namespace: string) => boolean): Batch {
    const sessions = [...this.#sessions.values()];
    const namespaces = new Set<string>();
    for (const records of [this.#delegations, sessions, this.#transcript]) {
      for (const { namespace } of records) namespaces.add(namespace);
    }
    return {
      delegations: Array.from(this.#delegations, rowOf),
      sessions: sessions.map(sessionRecordOf),
      transcript: this.#transcript,
      changes: this.#changes,
      privateNamespaces: new Set(namespaces.values().filter((name) => isPrivate(name))),
    };
  }

  #admit(characters: number): boolean {
    const hasRoom = this.#size < MAX_CHARACTERS;
    if (hasRoom) this.#size += characters + RECORD_OVERHEAD;
    else this.dropped++;
    return hasRoom;
  }
}

/** Names each field, so that nothing which a live view adds, such as a held call, is stored. */
function sessionRecordOf(view: SessionRecord): SessionRecord {
  return {
    id: view.id,
    namespace: view.namespace,
    agent: view.agent,
    guest: view.guest,
    from: view.from,
    title: view.title,
    mode: view.mode,
    cwd: view.cwd,
    thread: view.thread,
    branch: view.branch,
    parent: view.parent,
    approval: view.approval,
    ceiling: view.ceiling,
    confinement: view.confinement,
    state: view.state,
    gate: view.gate,
    gateNote: view.gateNote,
    payer: view.payer,
    conversation: view.conversation,
    delegation: view.delegation,
    turns: view.turns,
    calls: view.calls,
    usage: view.usage,
    spent: view.spent,
    leftPaused: view.leftPaused,
    error: view.error,
    createdAt: view.createdAt,
    endedAt: view.endedAt,
  } satisfies Record<keyof SessionRecord, unknown>;
}
