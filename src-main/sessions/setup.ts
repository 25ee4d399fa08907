import type { Confinement } from '../plane/delegation.ts';
import type { Thread } from '../threads/thread.ts';
import type { LocalAgent } from './agent.ts';
import type { Session } from './session.ts';
import type { Tree } from './tree.ts';
import type { Mode, SessionRecord } from './view.ts';

export interface SessionSetup {
  readonly id: string;
  readonly agent: LocalAgent;
  readonly from: string;
  readonly prompt: string;
  readonly mode: Mode;
  readonly cwd: string;
  readonly binding: string;
  readonly parentThread?: Thread;
  readonly ceiling?: SessionRecord['ceiling'];
  readonly confinement?: Confinement;
  readonly tree: Tree;
  readonly parent?: Session;
  /** Finds a live session, for the controls of its children. */
  readonly find: (id: string) => Session | undefined;
  /** For a session that a restart interrupted: what it was, and where its transcript ends. */
  readonly earlier?: SessionRecord & { readonly lastSeq: number };
}
