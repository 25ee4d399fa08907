import { boundedResponse } from '../../base/bounded-response.ts';

/** A stream spends a few hundred bytes on each token. */
const MAX_REPLY_BYTES = 64 * 1024 * 1024;

/** The only way to a model server. It follows no redirect, which would take `x-api-key` along. */
export const fetchModel: typeof fetch = async (input, init) =>
  boundedResponse(await fetch(input, { ...init, redirect: 'manual' }), MAX_REPLY_BYTES);
