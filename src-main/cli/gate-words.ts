import type { Call, InboxItem, SessionView } from '../api/views.ts';
import { revealed } from './printable.ts';
import { indented, short } from './words.ts';

export function gistOf({ command, title }: Call): string {
  return revealed(command ?? title);
}

/** All that is asked, but for a call's changes to files. */
export function askedBy(item: InboxItem): string {
  if (item.kind !== 'call') return revealed(`${item.title}\n${indented(item.detail)}`);
  const { title, command, paths, diffs, input } = item.call;
  const details = command ?? (diffs.length > 0 ? undefined : input);
  const lines = [title, details, ...paths].filter((line) => line !== undefined);
  return revealed(`${item.agent} waits for approval:\n${indented([...new Set(lines)].join('\n'))}`);
}

export function howToAnswer(item: InboxItem): string {
  const id = short(item.id);
  const { allow, deny } = item.kind === 'call' ? { allow: 'Allow', deny: 'Deny' } : item.choices;
  const yes = item.kind === 'input' ? `answer ${id} TEXT` : `approve ${id}`;
  return `  ${allow}: flotilla ${yes}\n  ${deny}: flotilla deny ${id}`;
}

/** Its observed state, with what keeps it there. */
export function describeState({
  state,
  held: [next],
  waitsFor,
  stillRunning,
  background,
}: SessionView): string {
  const acting = [...stillRunning, ...background];
  if (state === 'pausing' && acting.length > 0)
    return `pausing; still acting: ${acting.join(', ')}`;
  if (next) return `${state} before: ${gistOf(next.call)}`;
  return waitsFor ? `${state}; waits for ${waitsFor}` : state;
}
