import { exceedsBytes, truncate } from '../base/truncate.ts';
import type { Delegation, EndedDelegation } from '../plane/delegation.ts';
import { PROGRESS } from './extensions.ts';

/** The stock client drops its connection, and all its work, on a larger frame. */
export const CLIENT_FRAME_BYTES = 1024 * 1024;

/** A message may quote what the client sent, which could be as large as a frame. */
const MAX_MESSAGE_BYTES = 4096;
/** The most bytes that one UTF-16 unit takes in JSON: `\u0000`. */
const MAX_ESCAPED_BYTES = 6;
/** More than the keys, numbers and deadline of a forward take. */
const FORWARD_OVERHEAD_BYTES = 256;
/** Clients require a deadline, even of local work that has none. */
const NO_DEADLINE = '9999-12-31T23:59:59Z';

export function timestampOf(time: number | undefined): string {
  return time === undefined ? NO_DEADLINE : new Date(time).toISOString().replace('.000Z', 'Z');
}

export function resultFrame(id: number, result: object): string {
  return encode({ jsonrpc: '2.0', id, result });
}

export function errorFrame(id: number, code: number, message: string): string {
  const error = { code, message: truncate(message, MAX_MESSAGE_BYTES) };
  return encode({ jsonrpc: '2.0', id, error });
}

/** As bytes, which all the observers then share. */
export function eventFrame(params: object): Buffer {
  return Buffer.from(encode({ jsonrpc: '2.0', method: 'cp/event', params }));
}

export function forwardFrame(id: number, work: Delegation): string {
  return requestFrame(id, 'cp/delegate', {
    delegation_id: work.alias,
    admission: work.admission,
    prompt: work.prompt,
    deadline: timestampOf(work.deadline),
    from: work.initiator.id,
    chain: work.chain,
  });
}

/** Builds the frame only for work so large that its length leaves a doubt. */
export function forwardFits(work: Delegation): boolean {
  const { alias, prompt, initiator, chain } = work;
  const units = alias.length + prompt.length + initiator.id.length + chain.join('","').length;
  if (units * MAX_ESCAPED_BYTES + FORWARD_OVERHEAD_BYTES <= CLIENT_FRAME_BYTES) return true;
  // The id and the token are not minted yet, so allow for the longest.
  const longest = Number.MAX_SAFE_INTEGER;
  return !exceedsBytes(forwardFrame(longest, { ...work, admission: longest }), CLIENT_FRAME_BYTES);
}

export function cancelFrame(id: number, { alias, admission }: Delegation, reason: string): string {
  return requestFrame(id, 'cp/cancel', { delegation_id: alias, admission, reason });
}

export function progressFrame(id: number, { alias, admission }: Delegation, text: string): string {
  return requestFrame(id, PROGRESS, { delegation_id: alias, admission, text });
}

/** Cuts the texts further if the frame would not fit: a shorter answer beats a lost one. */
export function terminalFrame(id: number, { alias, admission, outcome }: EndedDelegation): string {
  const { status, result, error } = outcome;
  for (let limit = CLIENT_FRAME_BYTES; ; limit = Math.floor(limit / 2)) {
    const frame = requestFrame(id, 'cp/delegate_result', {
      delegation_id: alias,
      admission,
      status,
      result: result && truncate(result, limit),
      error: error && truncate(error, limit),
    });
    if (!exceedsBytes(frame, CLIENT_FRAME_BYTES)) return frame;
  }
}

function requestFrame(id: number, method: string, params: object): string {
  return encode({ jsonrpc: '2.0', id, method, params });
}

function encode(frame: object): string {
  const text = JSON.stringify(frame);
  // Only half of a surrogate pair is escaped like this, and strict parsers reject the whole frame.
  return text.includes('\\ud') ? JSON.stringify(frame, wellFormed) : text;
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
