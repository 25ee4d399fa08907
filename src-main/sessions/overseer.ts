import type { Hold } from '../gate/call.ts';
import { ancestorsOf, type Delegation } from '../plane/delegation.ts';
import type { Session } from './session.ts';

/** A second gate for a whole tree of work: that of the linked machine which gave it. */
export interface Overseer {
  /** The last check on a call that may otherwise pass. After a no, it releases the gate later. */
  permits(session: Session, hold: Hold): boolean;
  /** The session's held or running calls may have changed. */
  follow(session: Session): void;
  /** Whether a call of the session waits for it. */
  holds(session: Session): boolean;
}

export function overseerOf(work: Delegation): Overseer | undefined {
  return ([...ancestorsOf(work)].at(-1) ?? work).brief?.overseer;
}

declare module '../plane/delegation.ts' {
  interface Brief {
    /** Set on the root of a tree. */
    readonly overseer?: Overseer;
  }
}
