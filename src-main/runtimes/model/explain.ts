import { Refusal, rootCause } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';
import { RateLimited } from '../../sessions/driver.ts';
import type { Endpoint } from './endpoint.ts';

/** What the library's errors carry, whether they come as a response or inside its stream. */
interface Failure {
  readonly message?: string;
  readonly statusCode?: number;
  readonly responseHeaders?: Readonly<Record<string, string>>;
}

const KEY_ADVICE = 'Check model.apiKey.';
const MOVED_ADVICE = 'A redirect is not followed. Set model.baseUrl to where it leads.';
const ADVICE: Readonly<Record<number, string>> = {
  301: MOVED_ADVICE,
  302: MOVED_ADVICE,
  307: MOVED_ADVICE,
  308: MOVED_ADVICE,
  401: KEY_ADVICE,
  403: KEY_ADVICE,
  404: 'Check model.id and model.baseUrl, which for most servers ends in /v1.',
};

/** Turns a failed model call into an error that says who failed, why, and what to do. */
export function explain(error: unknown, { baseUrl: { host }, apiKey }: Endpoint): Error {
  const { statusCode, responseHeaders, message = '' } = error as Failure;
  if (statusCode === undefined || statusCode < 300) {
    const { message: inner = '' } = rootCause(error) as Failure;
    const cause = inner || message;
    return new Refusal(
      'unreachable',
      `The model server at ${host} gave no usable answer (${cause}). ` +
        'Check that it is running, and model.baseUrl.',
    );
  }
  // Some servers quote the key that they refuse.
  const reason = excerpt(apiKey ? message.replaceAll(apiKey, '[key]') : message);
  const answer = `The model server at ${host} answered ${statusCode} (${reason}).`;
  if (statusCode === 429)
    return new RateLimited(answer, secondsOf(responseHeaders?.['retry-after']));
  return new Refusal('unavailable', `${answer} ${ADVICE[statusCode] ?? ''}`.trim());
}

function secondsOf(retryAfter: string | undefined): number | undefined {
  const seconds = Number(retryAfter);
  return seconds >= 0 ? seconds : undefined;
}
