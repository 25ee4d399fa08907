import { Refusal } from '../../base/refusal.ts';
import type { AgentEntry } from '../agent-schema.ts';
import { PROVIDERS, type ProviderName } from './providers.ts';

/** An entry's model with its references filled in. */
export interface Endpoint {
  readonly provider: ProviderName;
  readonly id: string;
  readonly baseUrl: URL;
  readonly apiKey?: string;
}

/** Uses only what the entry names, so that a key which happens to be around is never billed. */
export function resolveEndpoint(
  { name, model, env }: AgentEntry,
  expand: (text: string) => string,
): Endpoint {
  if (!model) throw new Error(`${name} is no model agent`);
  const { variables, defaultUrl, needsKey } = PROVIDERS[model.provider];
  const valueOf = (field: keyof typeof variables): string | undefined =>
    expand(model[field] ?? env[variables[field]] ?? '').trim() || undefined;

  const baseUrl = URL.parse(valueOf('baseUrl') ?? defaultUrl ?? '');
  if (!baseUrl || !['http:', 'https:'].includes(baseUrl.protocol)) {
    throw new Refusal(
      'invalid',
      'model.baseUrl must be an http or https address, such as http://127.0.0.1:11434/v1.',
    );
  }
  const apiKey = valueOf('apiKey');
  if (needsKey && apiKey === undefined) {
    throw new Refusal(
      'invalid',
      'The model has no API key. Store one on the Keys screen, then set model.apiKey to ${secret:NAME}.',
    );
  }
  return { provider: model.provider, id: expand(model.id), baseUrl, apiKey };
}

export function payerOf({ baseUrl, apiKey }: Endpoint): string {
  return apiKey === undefined
    ? `No account: ${baseUrl.host} is called without a key`
    : `This agent's API key for ${baseUrl.host}`;
}
