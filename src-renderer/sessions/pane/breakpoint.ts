import type { CallKind } from '../../../src-main/api/views.ts';
import type { Breakpoint } from '../../data/api.ts';

export const KIND_WORDS: Record<CallKind, string> = {
  read: 'Reads',
  edit: 'Edits',
  shell: 'Commands',
  fetch: 'Fetches',
  delegate: 'Delegations',
  think: 'Model calls and plans',
  other: 'Other tools',
};

/** As in "Edits on README.md by codex". */
export function describeBreakpoint({ kind, path, command, agent }: Breakpoint): string {
  const parts = [
    kind ? KIND_WORDS[kind] : 'All calls',
    path && `on ${path}`,
    command && `with “${command}”`,
    agent && `by ${agent}`,
  ];
  return parts.filter(Boolean).join(' ');
}
