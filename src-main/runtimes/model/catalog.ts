import { z } from 'zod';
import { messageOf, Refusal } from '../../base/refusal.ts';
import type { Endpoint } from './endpoint.ts';
import { fetchModel } from './fetch.ts';

const ANTHROPIC_VERSION = '2023-06-01';

const catalog = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Asks an endpoint which models it has: that tries its address and key, and costs nothing. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { url, headers } = requestFor(endpoint);
  const { host } = endpoint.baseUrl;
  const response = await fetchModel(url, { headers, signal }).catch((error: unknown) => {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new Refusal('unreachable', `Cannot reach ${host}: ${messageOf(cause)}`);
  });
  const { data } = catalog.safeParse(await response.json().catch(() => undefined));
  if (response.ok && data) return data.data.map(({ id }) => id);
  const answer = `${host} answered with HTTP ${response.status} and no list of models`;
  throw new Refusal('unreachable', `${answer}. Check model.baseUrl and model.apiKey.`);
}

function requestFor({ provider, baseUrl, apiKey }: Endpoint): {
  url: string;
  headers: Record<string, string>;
} {
  if (provider === 'anthropic') {
    const headers = { 'x-api-key': apiKey ?? '', 'anthropic-version': ANTHROPIC_VERSION };
    return { url: baseUrl.href.replace(/(\/v1)?\/*$/, '/v1/models'), headers };
  }
  const url = baseUrl.href.replace(/\/*$/, '/models');
  return { url, headers: apiKey === undefined ? {} : { authorization: `Bearer ${apiKey}` } };
}
