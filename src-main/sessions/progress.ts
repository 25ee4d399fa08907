import type { Ending } from '../plane/delegation.ts';
import type { Child } from './children.ts';
import type { Session } from './session.ts';
import type { Told } from './transcript.ts';
import type { SessionState } from './view.ts';

/** What a parent is told of a child. */
export type Progress = { readonly messages?: readonly string[] } & (
  | { readonly kind: 'pending' }
  | {
      readonly kind: 'running';
      readonly assignedTo: string;
      /** For a local agent: its session's state, and the call that waits at its gate. */
      readonly state?: SessionState;
      readonly held?: string;
    }
  | {
      readonly kind: 'terminal';
      readonly assignedTo: string;
      readonly status: Ending;
      readonly result?: string;
      readonly error?: string;
      readonly thread?: string;
      readonly folder?: string;
      readonly branch?: string;
    }
);

/** Reading it collects the child's outcome and its messages. */
export function progressOf(child: Child, session?: Session): Progress {
  const { work, thread } = child;
  const messages = child.messages.length > 0 ? child.messages.splice(0) : undefined;
  if (work.status === 'queued') return { kind: 'pending' };
  if (!work.outcome) {
    const held = session?.checkpoint.gate.holds[0]?.call;
    const state = session?.ownState;
    return {
      kind: 'running',
      assignedTo: work.to,
      state,
      held: held?.command ?? held?.title,
      messages,
    };
  }
  child.collected = true;
  const { status, result, error } = work.outcome;
  const place = { thread: thread?.id, folder: thread?.folder, branch: thread?.branch };
  return { kind: 'terminal', assignedTo: work.to, status, result, error, ...place, messages };
}

export interface ChildNews {
  /** For the agent's prompt. */
  readonly paragraph: string;
  /** For the person. */
  readonly told: Told;
}

export function newsOf(handle: string, progress: Progress): ChildNews[] {
  if (progress.kind === 'pending') return [];
  const from = progress.assignedTo;
  const who = `${from} (handle ${handle})`;
  const messages = (progress.messages ?? []).map((text) => ({
    paragraph: `A message from ${who}: ${JSON.stringify(text)}`,
    told: { from, text },
  }));
  if (progress.kind === 'running') return messages;
  const { status, result, error, thread, folder, branch } = progress;
  const outcome = JSON.stringify({ status, result, error, thread, folder, branch });
  const paragraph = `The work that you gave to ${who} has ended: ${outcome}`;
  const text = [error, result].filter(Boolean).join('\n\n');
  return [...messages, { paragraph, told: { from, status, text } }];
}
