import type { GateLevel } from '../../src-main/api/views.ts';

/** What the gate stops. */
export const GATE_WORDS: Record<GateLevel, string> = {
  'every-call': 'every call',
  'asked-calls': 'calls it asks about',
  none: 'nothing: cancel only',
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** It puts coder-2 before coder-10. */
export const alphabet = new Intl.Collator(undefined, { numeric: true });

export const timeOfDay = new Intl.DateTimeFormat(undefined, {
  timeStyle: 'medium',
  hourCycle: 'h23',
});
export const dayAndTime = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});

export const calendarDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} m ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} m`;
}

/** A span of time in its largest whole unit. */
export function span(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

/** Whether what was typed into a filter is in the texts, in any letter case. */
export function passesFilter(typed: string, ...texts: (string | undefined)[]): boolean {
  return texts.join(' ').toLowerCase().includes(typed.trim().toLowerCase());
}
