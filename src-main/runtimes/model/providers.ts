import type { LanguageModel } from 'ai';
import { fetchModel as fetch } from './fetch.ts';

export const PROVIDER_NAMES = ['anthropic', 'openai-compatible'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

interface Provider {
  /** The names under which an entry's `env` may give the key and the address. */
  readonly variables: { readonly apiKey: string; readonly baseUrl: string };
  readonly defaultUrl?: string;
  readonly needsKey: boolean;
  open(id: string, baseUrl: string, apiKey?: string): Promise<LanguageModel>;
}

export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = {
  anthropic: {
    variables: { apiKey: 'ANTHROPIC_API_KEY', baseUrl: 'ANTHROPIC_BASE_URL' },
    defaultUrl: 'https://api.anthropic.com',
    // Given no key, the library would take one from Flotilla's own environment.
    needsKey: true,
    async open(id, baseUrl, apiKey) {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      // Anthropic's own tools name the address without its version; the library wants it with.
      return createAnthropic({ baseURL: baseUrl.replace(/(\/v1)?\/*$/, '/v1'), apiKey, fetch })(id);
    },
  },
  'openai-compatible': {
    variables: { apiKey: 'OPENAI_API_KEY', baseUrl: 'OPENAI_BASE_URL' },
    needsKey: false,
    async open(id, baseURL, apiKey) {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ name: 'server', baseURL, apiKey, fetch, includeUsage: true })(
        id,
      );
    },
  },
};
