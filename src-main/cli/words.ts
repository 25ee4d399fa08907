import { printable } from './printable.ts';

/** An id's time and serial number, which no other id has. */
const SHORT_ID_LENGTH = 13;
const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

export function oneLine(text: string): string {
  return printable(text.replace(/[\r\n\t]+/g, ' '));
}

export function fit(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;
}

export function indented(text: string): string {
  return text.replace(/^/gm, '    ');
}

export function short(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** Without the namespace that goes without saying. */
export function bare(agent: string): string {
  return agent.replace(/^local\//, '');
}

export function duration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => milliseconds >= size) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(milliseconds / size))}${unit}`;
}

export function age(time: number): string {
  return duration(Date.now() - time);
}
