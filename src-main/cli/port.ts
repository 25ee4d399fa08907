import { InvalidArgumentError } from 'commander';

const MAX_PORT = 65535;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new InvalidArgumentError(`A port is a whole number up to ${MAX_PORT}.`);
}
