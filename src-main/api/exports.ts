import type { RunPage, StoredDelegation } from '../history/views.ts';
import type { TranscriptEntry, TranscriptEvent } from '../sessions/transcript.ts';

/** Without it, Excel reads the file in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';
/** What a spreadsheet would take for the start of a formula. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

const COLUMNS: Record<string, (row: StoredDelegation) => string | number | undefined> = {
  id: (row) => row.id,
  created: (row) => new Date(row.createdAt).toISOString(),
  from: (row) => row.from,
  to: (row) => row.to,
  status: (row) => row.status,
  duration_ms: durationOf,
  tokens: (row) => row.usage?.tokens,
  cost_usd: (row) => row.usage?.costUsd,
  prompt: (row) => row.prompt,
  result: (row) => row.result,
  error: (row) => row.error,
  root_id: (row) => row.rootId,
};

export function csvOf(rows: readonly StoredDelegation[]): string {
  const cells = rows.map((row) => Object.values(COLUMNS).map((column) => cellOf(column(row))));
  const lines = [Object.keys(COLUMNS), ...cells].map((line) => `${line.join(',')}\r\n`);
  return BYTE_ORDER_MARK + lines.join('');
}

function cellOf(value: string | number = ''): string {
  if (typeof value === 'number' || value === '') return String(value);
  return `"${FORMULA.test(value) ? "'" : ''}${value.replaceAll('"', '""')}"`;
}

/** What people and agents wrote goes in code blocks, so that a viewer runs and loads none of it. */
export function markdownOf({ rootId, delegations, entries }: RunPage): string {
  const entriesOf = Map.groupBy(entries, (entry) => entry.delegation);
  const sections = delegations.flatMap((work) => sectionOf(work, entriesOf.get(work.id) ?? []));
  return `${[`# Run ${rootId}`, ...sections].join('\n\n')}\n`;
}

function sectionOf(work: StoredDelegation, entries: readonly TranscriptEntry[]): string[] {
  const facts = {
    Id: work.id,
    Parent: work.parentId,
    Status: work.status,
    Created: new Date(work.createdAt).toISOString(),
    'Time (ms)': durationOf(work),
    Tokens: work.usage?.tokens ?? 'unknown',
    'Cost (USD)': work.usage?.costUsd ?? 'unknown',
  };
  const part = (title: string, text?: string): string[] =>
    text ? [`### ${title}`, block(text)] : [];
  return [
    `## ${inline(work.from)} → ${inline(work.to)}`,
    Object.entries(facts)
      .flatMap(([name, value]) => (value === undefined ? [] : `- ${name}: ${value}`))
      .join('\n'),
    ...part('Prompt', work.prompt),
    ...part('Transcript', logOf(entries)),
    ...part('Result', work.result),
    ...part('Error', work.error),
  ];
}

function logOf(entries: readonly TranscriptEntry[]): string {
  const pieces = entries.map(({ at, event }, index) => {
    const before = entries[index - 1]?.event;
    if (event.type === 'text' && before?.type === 'text' && before.role === event.role) {
      return event.text;
    }
    return `\n${new Date(at).toISOString()} ${lineOf(event)}`;
  });
  return pieces.join('').trimStart();
}

function lineOf(event: TranscriptEvent): string {
  const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n    ');
  switch (event.type) {
    case 'text':
      return `${event.role}: ${event.text}`;
    case 'prompt':
      return `prompt from ${event.from}: ${event.text}`;
    case 'call': {
      const { title, command, paths } = event.call;
      return lines(`call ${event.status}: ${title}`, command, ...paths, event.output);
    }
    case 'plan':
      return lines('plan:', ...event.steps.map(({ status, text }) => `[${status}] ${text}`));
    case 'held':
      return `held${event.needsApproval ? ' for approval' : ''}: ${event.call.title}`;
    case 'released':
      return `released: ${event.decision}`;
    case 'notice':
      return `notice: ${event.text}`;
    case 'outcome':
      return lines(`outcome: ${event.status}`, event.error);
  }
}

function block(text: string): string {
  const fence = fenceAround(text).padEnd(3, '`');
  return `${fence}text\n${text}\n${fence}`;
}

function inline(text: string): string {
  const fence = fenceAround(text);
  return `${fence} ${text.replace(/\s+/g, ' ')} ${fence}`;
}

function fenceAround(text: string): string {
  const longest = text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length), 0);
  return '`'.repeat(longest + 1);
}

function durationOf({ startedAt, endedAt, status }: StoredDelegation): number | undefined {
  const known = startedAt !== undefined && endedAt !== undefined && status !== 'interrupted';
  return known ? endedAt - startedAt : undefined;
}
