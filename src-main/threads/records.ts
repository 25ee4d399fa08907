import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../base/home.ts';
import { JsonFile } from '../base/json-file.ts';
import type { Thread, WorktreeThread } from './thread.ts';

/** Ids become file names, and callers may send anything. */
const ID = /^[a-z0-9]{1,64}$/;

const threadSchema = z.object({
  id: z.string(),
  folder: z.string(),
  ownWorktree: z.boolean(),
  parent: z.string().optional(),
  createdAt: z.number(),
});

const worktreeSchema = threadSchema.extend({
  branch: z.string(),
  worktree: z.object({
    root: z.string(),
    repository: z.string(),
    origin: z.string(),
    start: z.string(),
    base: z.string(),
    merged: z.string(),
    mergedAt: z.number().optional(),
    setUpFiles: z.record(z.string(), z.string()),
  }),
});

/**
 * The worktrees that exist share one file. Every other thread has a file of its own, read only
 * when it is asked for, so that past threads cost nothing.
 */
export class Records {
  readonly #folder: string;
  readonly #worktrees: JsonFile<readonly WorktreeThread[]>;

  private constructor(folder: string, worktrees: JsonFile<readonly WorktreeThread[]>) {
    this.#folder = folder;
    this.#worktrees = worktrees;
  }

  static async open(home: Home): Promise<Records> {
    const folder = join(home.state, 'threads');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const file = join(home.state, 'worktrees.json');
    const schema = z.array(worktreeSchema);
    return new Records(folder, await JsonFile.open<readonly WorktreeThread[]>(file, schema, []));
  }

  get notice(): string | undefined {
    return this.#worktrees.notice;
  }

  get worktrees(): readonly WorktreeThread[] {
    return this.#worktrees.value;
  }

  worktree(id: string): WorktreeThread | undefined {
    return this.worktrees.find((thread) => thread.id === id);
  }

  async get(id: string): Promise<Thread | undefined> {
    if (!ID.test(id)) return undefined;
    return (
      this.worktree(id) ??
      (await JsonFile.open(this.#fileOf(id), threadSchema.optional(), undefined)).value
    );
  }

  /** Written once and not synced, since every session's start waits for it. */
  async addFolder(thread: Thread): Promise<void> {
    await writeFile(this.#fileOf(thread.id), JSON.stringify(thread), { mode: 0o600 });
  }

  saveWorktree(thread: WorktreeThread): Promise<void> {
    return this.#worktrees.update((all) => [...all.filter(({ id }) => id !== thread.id), thread]);
  }

  forgetWorktree(id: string): Promise<void> {
    return this.#worktrees.update((all) => all.filter((thread) => thread.id !== id));
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
