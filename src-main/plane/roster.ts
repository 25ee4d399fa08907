import type { Bus } from '../base/bus.ts';
import type { Target } from './delegation.ts';
import { logicalId } from './identity.ts';
import type { LeaveReason, Member, Profile, Runtime } from './member.ts';

const NOBODY: readonly Member[] = [];
const SKILL = 'skill';

/** Who is here. Every list is in order of arrival. */
export class Roster {
  readonly #bus: Bus;
  readonly #byNamespace = new Map<string, Member[]>();
  /** Members that can take work, under each name and label that finds them. */
  readonly #byTerm = new Map<string, Member[]>();
  #arrivals = 0;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  join(profile: Profile, runtime: Runtime): Member {
    const id = logicalId(profile);
    const member = {
      ...profile,
      id,
      arrival: ++this.#arrivals,
      runtime,
      serving: new Set<never>(),
    };
    insert(this.#byNamespace, member.namespace, member);
    this.#index(member);
    this.#bus.emit('member.joined', member);
    return member;
  }

  /** Keeps the member's place and its work. */
  update(member: Member, changes: Partial<Omit<Profile, 'namespace' | 'name' | 'type'>>): void {
    this.#unindex(member);
    Object.assign(member, changes);
    this.#index(member);
    this.#bus.emit('member.changed', member);
  }

  /** Leaves the member's work alone; `Router.leave` ends that too. */
  remove(member: Member, reason: LeaveReason): void {
    if (!discard(this.#byNamespace, member.namespace, member)) return;
    this.#unindex(member);
    this.#bus.emit('member.left', { member, reason });
  }

  namespaces(): string[] {
    return [...this.#byNamespace.keys()];
  }

  members(namespace: string): readonly Member[] {
    return this.#byNamespace.get(namespace) ?? NOBODY;
  }

  /** A list that holds every match of the target; check each with {@link matches}. */
  shortlist(namespace: string, target: Target): readonly Member[] {
    let shortest = this.members(namespace);
    for (const term of termsOf(namespace, target)) {
      const list = this.#byTerm.get(term) ?? NOBODY;
      if (list.length < shortest.length) shortest = list;
    }
    return shortest;
  }

  #index(member: Member): void {
    if (member.type === 'observer') return;
    for (const term of termsThatFind(member)) insert(this.#byTerm, term, member);
  }

  #unindex(member: Member): void {
    for (const term of termsThatFind(member)) discard(this.#byTerm, term, member);
  }
}

export function matches(member: Member, { name, labels }: Target): boolean {
  if (member.type === 'observer') return false;
  if (name !== undefined) return member.name === name;
  for (const key in labels) {
    const wanted = labels[key];
    if (member.labels[key] === wanted) continue;
    if (key !== SKILL || !member.skills?.some((skill) => skill === wanted)) return false;
  }
  return true;
}

export function isFull(member: Member): boolean {
  return member.serving.size >= member.capacity;
}

function termsThatFind(member: Member): Set<string> {
  const { namespace, skills = [] } = member;
  const targets = [member, ...skills.map((skill) => ({ labels: { [SKILL]: skill } }))];
  return new Set(targets.flatMap((target) => termsOf(namespace, target)));
}

/** The length prefix keeps namespaces apart, whatever characters they hold. */
function termsOf(namespace: string, { name, labels = {} }: Target): string[] {
  const prefix = `${namespace.length}:${namespace}`;
  const terms = Object.entries(labels).map(
    ([key, value]) => `${prefix}#${key.length}:${key}${value}`,
  );
  if (name !== undefined) terms.push(`${prefix}/${name}`);
  return terms;
}

function insert(lists: Map<string, Member[]>, key: string, member: Member): void {
  const list = lists.getOrInsert(key, []);
  list.splice(list.findLastIndex((other) => other.arrival < member.arrival) + 1, 0, member);
}

function discard(lists: Map<string, Member[]>, key: string, member: Member): boolean {
  const list = lists.get(key) ?? [];
  const index = list.indexOf(member);
  if (index === -1) return false;
  list.splice(index, 1);
  if (list.length === 0) lists.delete(key);
  return true;
}
