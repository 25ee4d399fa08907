import type { Delegation } from '../plane/delegation.ts';
import type { SessionParts } from './parts.ts';
import { Session } from './session.ts';
import type { SessionSetup } from './setup.ts';
import { Tree } from './tree.ts';

/** Without a `tree`, the session is the root of a new one. */
type Opening = Omit<SessionSetup, 'tree' | 'find'> & { readonly tree?: Tree };

/** The sessions that have been opened and have yet to end. After that, only history has them. */
export class LiveSessions {
  /** While it is on, new sessions start paused. */
  pausedAll = false;
  readonly #parts: SessionParts;
  readonly #byId = new Map<string, Session>();
  readonly #byToken = new Map<string, Session>();

  constructor(parts: SessionParts) {
    this.#parts = parts;
  }

  readonly get = (id: string): Session | undefined => this.#byId.get(id);

  all(): Session[] {
    return [...this.#byId.values()];
  }

  byToken(token: string): Session | undefined {
    return this.#byToken.get(token);
  }

  of({ session }: Delegation): Session | undefined {
    return session === undefined ? undefined : this.#byId.get(session);
  }

  open(opening: Opening): Session {
    const { id, agent, tree = new Tree(this.#parts, agent) } = opening;
    tree.adoptLimits(agent);
    const session = new Session(this.#parts, { ...opening, tree, find: this.get });
    tree.add(session);
    this.#byId.set(id, session);
    if (!agent.guest) this.#issueToken(session);
    if (agent.startsPaused || this.pausedAll) session.checkpoint.pause('person', 'pause-tree');
    session.changed();
    void session.ended.then(() => {
      this.#byId.delete(id);
      void this.#parts.orders.remove((order) => order.session === id).catch(() => false);
    });
    return session;
  }

  #issueToken(session: Session): void {
    const { token, ended } = session;
    this.#byToken.set(token, session);
    this.#parts.mask.add(token);
    void ended.then(() => {
      this.#byToken.delete(token);
      this.#parts.mask.forget(token);
    });
  }
}
