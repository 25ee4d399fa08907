import type { Home } from '../base/home.ts';
import { newId } from '../base/ids.ts';
import { ancestorsOf, type Delegation } from '../plane/delegation.ts';
import type { LocalAgent } from './agent.ts';
import { contains } from './confinement.ts';
import { expandFolder, sessionFolder } from './folder.ts';
import type { LiveSessions } from './live.ts';
import type { Session } from './session.ts';
import type { Tree } from './tree.ts';

/** Opens a session for work that has none. Its tree, rights, folder and pause come from above. */
export class Opener {
  readonly #live: LiveSessions;
  readonly #home: Home;
  /** For work that began over the wire, whose sessions share a root but no parent session. */
  readonly #treesByRoot = new WeakMap<Delegation, Tree>();

  constructor(live: LiveSessions, home: Home) {
    this.#live = live;
    this.#home = home;
  }

  openFor(work: Delegation, agent: LocalAgent): Session {
    const { initiator, prompt, brief = {} } = work;
    const ancestors = [...ancestorsOf(work)];
    const parent = ancestors.map((ancestor) => this.#live.of(ancestor)).find(Boolean);
    const root = ancestors.at(-1) ?? work;
    const { confinement } = brief;
    const keepsOwn = !confinement || (agent.cwd && contains(confinement, expandFolder(agent.cwd)));
    const cwd = brief.cwd ?? (keepsOwn ? agent.cwd : confinement.folder);
    const id = newId();
    const session = this.#live.open({
      id,
      agent,
      from: initiator.id,
      prompt,
      mode: agent.guest ? 'run' : (brief.mode ?? 'run'),
      cwd: agent.guest ? '' : sessionFolder(this.#home, id, cwd),
      confinement,
      binding: brief.thread ?? 'auto',
      // The root's is that of a parent on another machine, which no session here stands for.
      ceiling: parent?.judge.approval ?? brief.ceiling ?? root.brief?.ceiling,
      parentThread: brief.parentThread,
      parent,
      tree: parent?.tree ?? this.#treesByRoot.get(root),
    });
    this.#treesByRoot.set(root, session.tree);
    if (brief.paused) session.checkpoint.pause('person', 'pause-tree');
    const { pausedBy, control } = parent?.checkpoint ?? {};
    if (pausedBy && control !== 'step-over') session.checkpoint.pause(pausedBy, 'pause-tree');
    return session;
  }
}
