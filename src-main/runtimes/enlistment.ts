import type { Member, Profile } from '../plane/member.ts';
import { logicalId } from '../plane/identity.ts';
import type { Roster } from '../plane/roster.ts';
import type { LocalAgent } from '../sessions/agent.ts';
import type { Sessions } from '../sessions/sessions.ts';

/** A local agent, and how it appears on the roster. */
export interface Recruit extends LocalAgent, Pick<Profile, 'labels' | 'description'> {
  readonly maxSessions: number;
}

interface Enlisted {
  readonly member: Member;
  recruit: Recruit;
}

/** Keeps the roster in step with a list of entries. Work in flight ends on its old definition. */
export class Enlistment<Entry extends object> {
  readonly #roster: Roster;
  readonly #sessions: Sessions;
  readonly #recruitFor: (entry: Entry) => Recruit;
  readonly #recruits = new WeakMap<Entry, Recruit>();
  readonly #enlisted = new Map<string, Enlisted>();

  constructor(
    parts: { roster: Roster; sessions: Sessions },
    recruitFor: (entry: Entry) => Recruit,
  ) {
    this.#roster = parts.roster;
    this.#sessions = parts.sessions;
    this.#recruitFor = recruitFor;
  }

  /** An entry that is the same object as last time is left alone. */
  follow(entries: readonly Entry[]): void {
    const wanted = new Map<string, Recruit>();
    for (const entry of entries) {
      const recruit = this.#recruits.get(entry) ?? this.#recruitFor(entry);
      this.#recruits.set(entry, recruit);
      wanted.set(logicalId(recruit), recruit);
    }
    for (const [id, { member }] of this.#enlisted) {
      if (wanted.has(id)) continue;
      this.#enlisted.delete(id);
      this.#roster.remove(member, 'disconnect');
    }
    for (const [id, recruit] of wanted) {
      const enlisted = this.#enlisted.get(id);
      if (!enlisted) {
        this.#enlisted.set(id, this.#enlist(recruit));
      } else if (enlisted.recruit !== recruit) {
        enlisted.recruit = recruit;
        this.#roster.update(enlisted.member, profileOf(recruit));
      }
    }
  }

  /** Adds one that is in no list. */
  add(recruit: Recruit): Disposable {
    const { member } = this.#enlist(recruit);
    return { [Symbol.dispose]: () => this.#roster.remove(member, 'disconnect') };
  }

  #enlist(recruit: Recruit): Enlisted {
    const runtime = this.#sessions.runtimeFor(() => enlisted.recruit);
    const enlisted: Enlisted = { recruit, member: this.#roster.join(profileOf(recruit), runtime) };
    return enlisted;
  }
}

function profileOf({
  namespace,
  name,
  labels,
  description,
  gate,
  maxSessions: capacity,
}: Recruit): Profile {
  return {
    namespace,
    name,
    type: 'worker',
    kind: 'local',
    instanceId: 'local',
    labels,
    description,
    gate,
    capacity,
  };
}
