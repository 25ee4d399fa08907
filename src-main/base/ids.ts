import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

const RADIX = 36;
const SERIAL_DIGITS = 5;
const processTag = randomBytes(3).toString('hex');
let serial = 0;
let latest = 0;

/** A unique id that sorts by time, so that storing it appends to an index. It is no secret. */
export function newId(): string {
  serial = (serial + 1) % RADIX ** SERIAL_DIGITS;
  const count = serial.toString(RADIX).padStart(SERIAL_DIGITS, '0');
  // The order of a session's turns must hold even if the clock is put back.
  latest = Math.max(latest, Date.now());
  return latest.toString(RADIX) + count + processTag;
}

/** 256 random bits behind a prefix that secret scanners can look for. */
export function newKey(): string {
  return `flo_${randomBytes(32).toString('base64url')}`;
}

/** Takes the same time wherever the two differ. */
export function isSameKey(one: string, other: string): boolean {
  return timingSafeEqual(hash('sha256', one, 'buffer'), hash('sha256', other, 'buffer'));
}
