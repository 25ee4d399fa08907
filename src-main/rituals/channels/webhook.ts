import { createHmac, hash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { bearerOf } from '../../base/bearer.ts';
import { sleep } from '../../base/clock.ts';
import { isSameKey, newId } from '../../base/ids.ts';
import { readBounded } from '../../base/read-bounded.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { MAX_MESSAGE_BYTES, decodeMessage, type ChannelAnswer } from './intake.ts';
import { OverRate } from './rates.ts';
import { UNIT } from './schema.ts';
import { secretOf, type ChannelParts, type SourceHost } from './source.ts';

/** Well within the ten seconds after which GitHub calls a delivery failed. */
const WAIT_MS = 5000;

export interface HookReply {
  readonly status: number;
  readonly body: ChannelAnswer | { readonly error: string };
  readonly headers?: Record<string, string>;
}

export function refusal(status: number, error: string, headers?: HookReply['headers']): HookReply {
  return { status, body: { error }, headers };
}

/** One request to a webhook: a delivery, or with `run` a poll for its answer. */
export async function answerHook(
  parts: ChannelParts,
  host: SourceHost,
  request: IncomingMessage,
  run?: string,
): Promise<HookReply> {
  const allow = run === undefined ? 'POST' : 'GET';
  if (request.method !== allow) return refusal(405, `Use ${allow}.`, { allow });
  const body = await readBounded(request, MAX_MESSAGE_BYTES);
  if (!body) {
    // Discard the rest, so that a sender that is still at it gets to read the answer.
    request.resume();
    return refusal(413, `The body is over the limit of ${MAX_MESSAGE_BYTES} bytes.`);
  }
  try {
    const secret = secretOf(parts, host.channel().secret);
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    const signed = isSameKey(headerOf(request, 'x-hub-signature-256') ?? '', signature);
    if (!signed && !isSameKey(bearerOf(request) ?? '', secret)) {
      return refusal(401, "Give the channel's secret as a bearer, or sign the body with it.");
    }
    if (run !== undefined) return await poll(parts, host, run);
    const id = headerOf(request, 'idempotency-key') ?? headerOf(request, 'x-github-delivery');
    const key = id ?? (signed ? hash('sha256', body) : newId());
    return await deliver(parts, host, key, body, headerOf(request, 'x-github-event'));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    host.report(error);
    const wait =
      error instanceof OverRate ? { 'retry-after': `${error.retryAfterSecs}` } : undefined;
    return refusal(wait ? 429 : 503, error.message, wait);
  }
}

async function deliver(
  parts: ChannelParts,
  host: SourceHost,
  key: string,
  body: Buffer,
  event = '',
): Promise<HookReply> {
  const { clock } = parts;
  let message: string;
  try {
    message = decodeMessage(body);
  } catch (error) {
    return refusal(400, messageOf(error));
  }
  if (message.trim() === '') return refusal(400, 'The body is empty.');
  const read = (): Record<string, string> => ({ message, event });
  const { id, answer } = await host.intake.receive(host.channel(), {
    key,
    madeAt: clock.now(),
    resendable: true,
    read,
  });
  host.report();
  const answered = new AbortController();
  const early = await Promise.race([answer, sleep(clock, WAIT_MS, answered.signal)]);
  answered.abort();
  return early ? { status: 200, body: early } : poll(parts, host, id);
}

async function poll({ history }: ChannelParts, host: SourceHost, id: string): Promise<HookReply> {
  const { name } = host.channel();
  const run = await history.rituals.run(id);
  if (run?.unit !== UNIT || run.name !== name) return refusal(404, `${name} has no such run.`);
  const body = await host.intake.answerOf(run);
  if (body.status !== 'queued' && body.status !== 'running') return { status: 200, body };
  return { status: 202, body, headers: { location: `/hooks/${name}/${id}` } };
}

function headerOf({ headersDistinct }: IncomingMessage, name: string): string | undefined {
  return headersDistinct[name]?.find(Boolean);
}
