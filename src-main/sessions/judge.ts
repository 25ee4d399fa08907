import { firstHit } from '../gate/breakpoint.ts';
import type { Approval, Call } from '../gate/call.ts';
import { namesOwnFiles } from '../gate/off-limits.ts';
import { reachOf, type Reach } from '../gate/reach.ts';
import { grantFor, lesserOf, rule } from '../gate/rights.ts';
import { logicalId } from '../plane/identity.ts';
import { objectionTo } from './confinement.ts';
import { realPathOf } from './real-path.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';

export interface Judgement {
  /** Set if the call is refused outright. */
  readonly refusal?: string;
  readonly needsApproval: boolean;
  readonly raises?: Approval;
  readonly breakpoint?: string;
  /** It may change the thread's files. */
  readonly writes: boolean;
  /** What allowing it for good would cover. */
  readonly covers: string;
}

type Subject = Pick<Session, 'id' | 'agent' | 'tree' | 'thread' | 'cwd' | 'confinement'>;

/** Holds one session's rights, and says what they and the person's orders mean for a call. */
export class Judge {
  #approval: Approval;
  readonly #parts: SessionParts;
  readonly #session: Subject;

  constructor(parts: SessionParts, session: Subject, ceiling: Approval = 'full') {
    this.#parts = parts;
    this.#session = session;
    this.#approval = lesserOf(session.agent.approval, ceiling);
  }

  get approval(): Approval {
    return lesserOf(this.#approval, this.#session.confinement?.approval ?? 'full');
  }

  /** Gives a child the rights in its own file, whatever its parent has. */
  raise(): void {
    this.#approval = this.#session.agent.approval;
  }

  judge(call: Call): Judgement {
    const { home, orders, mask, agentSettings } = this.#parts;
    const { id, agent, cwd } = this.#session;
    const locate = (path: string): string => (agent.guest ? path : realPathOf(cwd, path));
    const reach = reachOf(call, locate, agentSettings);
    const { paths } = reach;
    // A guest has no folder here for a call to be inside.
    const covers = mask.text(grantFor(call, agent.guest ? { ...reach, inside: false } : reach));
    const occasion = {
      session: id,
      agentNames: [agent.name, logicalId(agent)],
      folder: cwd,
      // A checkpoint has nothing but its label for a breakpoint to name.
      call: agent.guest ? { tool: call.title, ...call } : call,
      paths,
    };
    const facts = {
      covers,
      writes: reach.effect === 'edits' || reach.effect === 'anything',
      breakpoint: firstHit(orders.breakpoints, occasion)?.id,
    };
    if (agent.guest) {
      const granted = this.#isGranted(covers, this.#approval === 'read-only');
      return { ...facts, writes: false, needsApproval: call.wantsApproval === true && !granted };
    }
    if (
      reach.effect !== 'none' &&
      namesOwnFiles({ ...call, paths: [...call.paths, ...paths] }, cwd, home)
    ) {
      return {
        ...facts,
        needsApproval: false,
        refusal: "Flotilla's own files are off limits to agents.",
      };
    }
    return { ...facts, ...this.#byRights(call, reach, covers) };
  }

  #byRights(
    call: Call,
    reach: Reach,
    covers: string,
  ): Pick<Judgement, 'refusal' | 'needsApproval' | 'raises'> {
    const { agent, thread, confinement } = this.#session;
    const [inForce, own] = [this.#approval, agent.approval].map((approval) =>
      rule(approval, reach, thread?.ownWorktree ?? false),
    );
    if (own === 'deny') return { needsApproval: false, refusal: 'This session is read-only.' };
    if (confinement) {
      const refusal = objectionTo(confinement, call, reach);
      return { refusal, needsApproval: !refusal && rule('ask', reach, false) !== 'allow' };
    }
    const needsApproval = inForce !== 'allow' && !this.#isGranted(covers, inForce === 'deny');
    return { needsApproval, raises: needsApproval && own !== inForce ? agent.approval : undefined };
  }

  /**
   * "Always" was said of the agent, and must not lift it above a read-only parent.
   * Nor must "for this tree", unless that was said of a call under such a parent.
   */
  #isGranted(covers: string, parentForbids: boolean): boolean {
    const { agent, tree } = this.#session;
    if (parentForbids) return tree.grants.get(covers) === 'read-only';
    return tree.grants.has(covers) || this.#parts.orders.allows(logicalId(agent), covers);
  }
}
