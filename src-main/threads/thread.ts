/** A folder in which sessions work. */
export interface Thread {
  readonly id: string;
  readonly folder: string;
  readonly branch?: string;
  /** Flotilla made this worktree. */
  readonly ownWorktree: boolean;
  /** The thread that it was forked from. */
  readonly parent?: string;
  readonly createdAt: number;
  /** Set exactly when `ownWorktree` is. */
  readonly worktree?: Worktree;
}

export interface Worktree {
  /** Its top folder, which is the thread's folder or lies above it. */
  readonly root: string;
  /** The git folder that all checkouts of the repository share. */
  readonly repository: string;
  /** The top folder of the checkout that it was forked from, and merges into. */
  readonly origin: string;
  /** The commit at which its branch began. */
  readonly start: string;
  /** A commit of its files when work began, after any set-up. */
  readonly base: string;
  /** A commit of its files at the last merge; `base` until then. */
  readonly merged: string;
  readonly mergedAt?: number;
  /** Fingerprints, by path, of what the set-up left that git does not see. */
  readonly setUpFiles: Readonly<Record<string, string>>;
}

export type WorktreeThread = Thread & { readonly branch: string; readonly worktree: Worktree };

export interface ChangedPath {
  /** From the top of the repository, with forward slashes. */
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  readonly renamedFrom?: string;
}

export interface FileChange extends ChangedPath {
  /** Counts of lines. */
  readonly added: number;
  readonly removed: number;
  readonly binary: boolean;
  /** Absent on a side where the file does not exist, and when it is binary or too large. */
  readonly before?: string;
  readonly after?: string;
  /** Names the bound that kept its text out. */
  readonly tooLarge?: string;
}

export interface ThreadChanges {
  readonly files: readonly FileChange[];
  /** How many changed in all, which may be more than are listed. */
  readonly fileCount: number;
  /** Whether a worktree has changed since it began or was last merged. */
  readonly unmerged: boolean;
}

export interface MergeResult {
  /** The top folder of the checkout that took the changes. */
  readonly into: string;
  /** What the merge changed there. */
  readonly files: readonly ChangedPath[];
}

declare module '../base/bus.ts' {
  interface Events {
    /** The id of a thread that was made, merged or removed. */
    'thread.changed': string;
  }
}
