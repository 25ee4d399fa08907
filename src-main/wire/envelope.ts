import { isRecord, jsonIn } from '../base/json.ts';
import type { RefusalKind } from '../base/refusal.ts';

export const CODES = {
  notRegistered: -32001,
  identityMismatch: -32002,
  policyDenied: -32003,
  noTarget: -32004,
  saturated: -32005,
  targetDisconnected: -32007,
  duplicateDelegation: -32008,
  unsupportedVersion: -32009,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
} as const;

export const REFUSAL_CODES: Readonly<Record<RefusalKind, number>> = {
  invalid: CODES.invalidParams,
  denied: CODES.policyDenied,
  'not-found': CODES.noTarget,
  saturated: CODES.saturated,
  unavailable: CODES.saturated,
  unreachable: CODES.targetDisconnected,
  conflict: CODES.duplicateDelegation,
};

/** A refusal that is particular to the wire, and so carries its own code. */
export class WireError extends Error {
  override readonly name = 'WireError';
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** `null` means the same as absent. */
export interface Envelope {
  readonly jsonrpc?: string | null;
  readonly id?: number | null;
  readonly method?: string | null;
  readonly params?: unknown;
  readonly error?: { readonly code: number; readonly message: string } | null;
}

export function parseEnvelope(text: string): Envelope {
  const frame = jsonIn(text);
  if (frame === undefined) throw malformed('it is not JSON');
  if (!isRecord(frame)) throw malformed('it must be one JSON object');
  if (typeof (frame.jsonrpc ?? '') !== 'string') throw malformed('jsonrpc must be a string');
  if (typeof (frame.method ?? '') !== 'string') throw malformed('method must be a string');
  if (!isUnsigned(frame.id ?? 0)) throw malformed('id must be a whole number, 0 or more');
  const error = frame.error ?? undefined;
  if (error !== undefined && !isErrorObject(error)) throw malformed('error needs code and message');
  return frame;
}

/** The id to answer to. A notification has none, and is never run. */
export function requestId({ jsonrpc, id }: Envelope): number {
  if (jsonrpc !== '2.0') throw new WireError(CODES.invalidRequest, 'jsonrpc must be "2.0"');
  if (typeof id !== 'number') throw new WireError(CODES.invalidRequest, 'a request needs an id');
  return id;
}

export function isUnsigned(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0;
}

function isErrorObject(value: unknown): boolean {
  return isRecord(value) && Number.isInteger(value.code) && typeof value.message === 'string';
}

function malformed(why: string): WireError {
  return new WireError(CODES.invalidParams, `malformed frame: ${why}`);
}
