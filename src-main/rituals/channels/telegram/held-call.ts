import type { Call, Hold } from '../../../gate/call.ts';
import { excerpt } from '../../../base/truncate.ts';
import { MAX_TEXT_CHARS } from './bot.ts';

/** More than this, nobody reads on a phone. */
const MAX_SHOWN_CHARS = 3 * MAX_TEXT_CHARS;
/** Characters that would hide or reorder part of a command. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}]/gu;

export type Action = 'Allow' | 'Deny' | 'Step' | 'Resume' | 'Cancel';

/** A held call in words, and what may be done about it. Only a call shown whole can be allowed. */
export function offerFor(agent: string, hold: Hold): { text: string; actions: Action[] } {
  const { call, needsApproval } = hold;
  const heading = `${agent} ${needsApproval ? 'asks' : 'is paused before'}: ${excerpt(call.title)}`;
  const detail = detailOf(call);
  const whole = detail !== undefined && detail.length <= MAX_SHOWN_CHARS;
  const text = `${heading}\n\n${whole ? detail : 'It cannot be shown whole here. See it in Flotilla.'}`;
  const toApprove: Action[] = whole ? ['Allow', 'Deny'] : ['Deny'];
  return {
    text: text.replace(INVISIBLE, (char) => `\\u{${char.codePointAt(0)?.toString(16) ?? ''}}`),
    actions: needsApproval ? toApprove : ['Step', 'Resume', 'Cancel'],
  };
}

function detailOf({ kind, command, diffs, paths, input }: Call): string | undefined {
  const changes = diffs.map(({ path, before, after }) =>
    [path, ...(before === undefined ? [] : marked('-', before)), ...marked('+', after)].join('\n'),
  );
  const others = paths.filter((path) => !diffs.some((diff) => diff.path === path));
  if (command !== undefined || changes.length > 0) {
    return [command ?? [], changes, others].flat().join('\n\n');
  }
  if (kind === 'edit' || kind === 'shell') return undefined;
  return [...paths, input ?? []].flat().join('\n') || undefined;
}

function marked(sign: string, text: string): string[] {
  return text.split('\n').map((line) => `${sign} ${line}`);
}
