import { Budget, type LimitName } from '../gate/budget.ts';
import type { Approval } from '../gate/call.ts';
import type { LocalAgent } from './agent.ts';
import type { SessionParts } from './parts.ts';
import type { Session } from './session.ts';

const UNITS: Record<LimitName, string> = {
  fanOut: 'delegations in one turn',
  sessions: 'sessions at once',
  calls: 'tool calls',
  timeSecs: 'seconds of work',
  tokens: 'tokens',
  costUsd: 'US dollars',
};

/** What the sessions of one tree share: a budget, and what the person allowed them. */
export class Tree {
  budget: Budget;
  /** See `grantFor`. Each with the rights of the session that it was given to. */
  readonly grants = new Map<string, Approval>();
  /** The threads that its sessions have worked in, and so may name. */
  readonly threads = new Set<string>();
  readonly #sessions = new Set<Session>();
  readonly #parts: SessionParts;
  #root: LocalAgent;
  #question?: Disposable;

  constructor(parts: SessionParts, root: LocalAgent) {
    this.#parts = parts;
    this.#root = root;
    this.budget = new Budget(root.limits, () => this.#askToGoOn());
  }

  /** The live ones, each parent before its children. */
  get sessions(): Session[] {
    return [...this.#sessions];
  }

  /** A guest brings no limits, so under one those of the first local agent apply. */
  adoptLimits(agent: LocalAgent): void {
    if (!this.#root.guest || agent.guest) return;
    this.#root = agent;
    this.budget = new Budget(agent.limits, () => this.#askToGoOn());
  }

  add(session: Session): void {
    this.#sessions.add(session);
    // Under a dial-in root, a tree outlives its sessions, and the question went with the last one.
    if (this.#sessions.size === 1) this.#askToGoOn();
    void session.ended.then(() => {
      this.#sessions.delete(session);
      if (this.#sessions.size === 0) this.#question?.[Symbol.dispose]();
    });
  }

  /** A grant or a raised limit may let held calls through, anywhere in the tree. */
  reconsider(): void {
    for (const { checkpoint } of this.#sessions) checkpoint.reconsider();
  }

  #askToGoOn(): void {
    const name = this.budget.reached;
    if (name === undefined) return;
    const limit = this.budget.limit(name);
    const { name: agent, limits, approvalTimeoutSecs } = this.#root;
    const title = `${agent} and its delegates reached the limit of ${limit} ${UNITS[name]}`;
    this.#question = this.#parts.questions.ask(
      {
        kind: 'limit',
        title,
        detail: `No new call starts in this tree. The limit is limits.${name} in the agent's file.`,
        choices: { allow: `Allow ${limits[name]} more`, deny: 'Cancel the tree' },
        session: this.sessions[0]?.id,
        agent,
      },
      async ({ decision }) => {
        if (decision === 'deny') {
          await Promise.all(this.sessions.map((session) => session.end('cancelled', `${title}.`)));
          return;
        }
        this.budget.raise();
        this.reconsider();
      },
      approvalTimeoutSecs,
    );
    for (const session of this.#sessions) session.changed();
  }
}
