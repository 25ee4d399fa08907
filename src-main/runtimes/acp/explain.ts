import type { AuthStatusResponse, StopReason } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { messageOf } from '../../base/refusal.ts';
import { RateLimited } from '../../sessions/driver.ts';

const AUTH_REQUIRED = -32000;
const TOO_MANY_REQUESTS = 429;
/** ACP has no code for it, so each agent passes on its provider's words. */
const RATE_LIMIT =
  /rate.?limit|usage.?limit|too many requests|resource.exhausted|(error|status|code)\W{1,3}429\b|hit your \w* ?limit/i;
const RETRY_AFTER = /(?:retry|try again)\W(?:after|in)\W+([\d.]+) ?s/i;
const SIGN_IN = "Sign in with the agent's own command, or give it a key in its `env`.";

const rpcError = z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() });

/** The ways in which a turn ends without the work being done. */
export const CUT_SHORT: Partial<Record<StopReason, string>> = {
  max_tokens: 'The agent stopped early: the model reached its token limit.',
  max_turn_requests: 'The agent stopped early: it reached its limit of model requests in a turn.',
  refusal: 'The model refused to go on.',
};

export function explainError(error: unknown, signIn = SIGN_IN): string {
  const answer = rpcError.safeParse(error).data;
  if (!answer) return messageOf(error);
  if (answer.code === AUTH_REQUIRED) {
    return `The agent is not signed in, or its key was refused (${answer.message}). ${signIn}`;
  }
  const details = answer.data ? ` ${JSON.stringify(answer.data)}` : '';
  return `The agent reported an error: ${answer.message}${details}`;
}

/** `explained` is the error in words. */
export function asRateLimit(error: unknown, explained: string): RateLimited | undefined {
  const code = rpcError.safeParse(error).data?.code;
  if (code === undefined || (code !== TOO_MANY_REQUESTS && !RATE_LIMIT.test(explained)))
    return undefined;
  return new RateLimited(
    explained,
    Math.ceil(Number(RETRY_AFTER.exec(explained)?.[1])) || undefined,
  );
}

/** Undefined if the agent cannot tell. `given` names the variables that its entry sets. */
export function explainPayer(
  { state, accounts }: AuthStatusResponse,
  given: readonly string[],
): string | undefined {
  if (state === 'unauthenticated') return 'Not signed in';
  const account = accounts?.find(({ active }) => active) ?? accounts?.[0];
  if (!account) return undefined;
  const { label, description, email } = account;
  if (description && given.includes(description)) return `${label} from the agent's env`;
  const detail = email ?? description;
  return detail ? `${label} (${detail})` : label;
}
