import type { DelegationStatus } from '../../../src-main/api/views.ts';

/** One paragraph of a prompt that Flotilla wrote, without the handles that are for the agent. */
export interface News {
  readonly from?: string;
  readonly status?: DelegationStatus;
  readonly text: string;
}

const OUTCOME = /^The work that you gave to (\S+) \(handle \w+\) has ended: (\{.*\})$/s;
const MESSAGE = /^A message from (\S+) \(handle \w+\): (".*")$/s;

export function newsIn(prompt: string): News[] {
  return prompt.split('\n\n').map((paragraph) => {
    const [, from, json] = OUTCOME.exec(paragraph) ?? MESSAGE.exec(paragraph) ?? [];
    try {
      const told = JSON.parse(json ?? '') as
        string | { status: DelegationStatus; result?: string; error?: string };
      if (typeof told === 'string') return { from, text: told };
      const text = [told.error, told.result].filter(Boolean).join('\n\n');
      return { from, status: told.status, text };
    } catch {
      // A note, or news that history cut short.
      return { text: paragraph };
    }
  });
}
