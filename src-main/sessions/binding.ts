import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';
import type { Confinement } from '../plane/delegation.ts';
import type { Thread } from '../threads/thread.ts';
import type { LocalAgent } from './agent.ts';
import { requireInside } from './confinement.ts';
import { prepareFolder } from './folder.ts';
import type { SessionParts } from './parts.ts';

const KEYWORDS: ReadonlySet<string> = new Set(['auto', 'new', 'parent']);

export interface Placement {
  readonly agent: LocalAgent;
  /** `auto`, `new`, `parent` or a thread's id. */
  readonly binding: string;
  /** Where it works if it has no parent to follow. */
  readonly cwd: string;
  readonly parentThread?: Thread;
  readonly confinement?: Confinement;
}

export function namesAThread(binding: string): boolean {
  return !KEYWORDS.has(binding);
}

export async function requireThread({ threads }: SessionParts, id: string): Promise<Thread> {
  const thread = await threads.get(id);
  if (thread) return thread;
  throw new Refusal(
    'not-found',
    `There is no thread ${id}. Use auto, new, parent or a thread's id.`,
  );
}

/** Finds or makes the thread that a session works in. */
export async function bind(
  parts: SessionParts,
  placement: Placement,
  signal: AbortSignal,
): Promise<Thread> {
  const { threads, home } = parts;
  const { agent, binding, cwd, confinement } = placement;
  if (confinement) return bindWithin(parts, placement, confinement);
  if (namesAThread(binding)) return requireThread(parts, binding);

  // A parent that was given no folder has none to hand down to an agent that has its own.
  const homeless = isInside(home.scratch, placement.parentThread?.folder ?? home.root);
  const parent = binding === 'auto' && homeless && agent.cwd ? undefined : placement.parentThread;
  if (!parent) await prepareFolder(cwd, home);
  const origin = parent ?? (await threads.adopt(cwd));
  const wantsOwn = binding === 'auto' && parent !== undefined && agent.approval !== 'read-only';
  const forks = binding === 'new' || (wantsOwn && (await threads.inRepository(origin)));
  return forks ? threads.fork(origin, { name: agent.name, setup: agent.setup, signal }) : origin;
}

/** Confined work gets no worktree, which would lie outside its folder and run the agent's setup. */
async function bindWithin(
  parts: SessionParts,
  { binding, cwd, parentThread }: Placement,
  confinement: Confinement,
): Promise<Thread> {
  const existing = namesAThread(binding) ? await requireThread(parts, binding) : parentThread;
  requireInside(confinement, existing?.folder ?? cwd);
  if (existing) return existing;
  await prepareFolder(cwd, parts.home);
  return parts.threads.adopt(cwd);
}
