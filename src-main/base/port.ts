import { Refusal } from './refusal.ts';

const MAX_PORT = 65_535;

/** Reads the value of `--port`. Port 0 asks for any free one. */
export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new Refusal('invalid', `--port takes a number from 0 to ${MAX_PORT}, not "${text}".`);
}
