import { jsonSchema, streamText, type LanguageModel, type ModelMessage, type ToolSet } from 'ai';
import type { Clock } from '../../base/clock.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Endpoint } from './endpoint.ts';
import { explain } from './explain.ts';
import { PROVIDERS } from './providers.ts';
import type { ToolListing } from './toolbox.ts';

/** Node's `fetch` gives up on a silent server after this long, whatever the entry allows. */
const MAX_SILENCE_SECS = 300;

export interface ModelSetup {
  readonly clock: Clock;
  readonly endpoint: Endpoint;
  readonly systemPrompt?: string;
  readonly silenceTimeoutSecs: number;
}

export interface ModelRequest {
  readonly messages: ModelMessage[];
  readonly tools: readonly ToolListing[];
  readonly signal: AbortSignal;
  readonly heard: (role: 'message' | 'thought', text: string) => void;
}

export interface ToolRequest {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

export interface ModelReply {
  /** Includes the error for each request that named no tool or was no JSON. */
  readonly messages: readonly ModelMessage[];
  /** What the model wants called. Nothing has run. */
  readonly requests: readonly ToolRequest[];
  /** The model asked for no tool, not even a wrong one. */
  readonly final: boolean;
  readonly tokens?: number;
  /** Set when the model was stopped before it had finished. */
  readonly cutOff?: string;
}

const CUT_OFF: Readonly<Record<string, string>> = {
  length: 'The reply was cut off: the model reached its limit of tokens.',
  'content-filter': "The reply was stopped by the provider's content filter.",
};

/** Makes one request at a time and never retries, since each request must pass the gate. */
export class Model {
  readonly #setup: ModelSetup;
  readonly #model: LanguageModel;

  static async open(setup: ModelSetup): Promise<Model> {
    const { provider, id, baseUrl, apiKey } = setup.endpoint;
    // The library would print its advice to programmers on the console.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    return new Model(setup, await PROVIDERS[provider].open(id, baseUrl.href, apiKey));
  }

  private constructor(setup: ModelSetup, model: LanguageModel) {
    this.#setup = setup;
    this.#model = model;
  }

  async reply(question: ModelRequest): Promise<ModelReply> {
    const { clock, endpoint, silenceTimeoutSecs } = this.#setup;
    const limitSecs = Math.min(silenceTimeoutSecs, MAX_SILENCE_SECS);
    const request = new AbortController();
    const startTimer = (): Disposable => clock.after(limitSecs * 1000, () => request.abort());
    let timer = startTimer();
    try {
      const signal = AbortSignal.any([question.signal, request.signal]);
      return await this.#stream({ ...question, signal }, () => {
        timer[Symbol.dispose]();
        timer = startTimer();
      });
    } catch (error) {
      if (!request.signal.aborted) throw explain(error, endpoint);
      throw new Refusal(
        'unreachable',
        `The model server at ${endpoint.baseUrl.host} was silent for ${limitSecs} s ` +
          `(silenceTimeoutSecs, at most ${MAX_SILENCE_SECS} for a model).`,
      );
    } finally {
      timer[Symbol.dispose]();
      request.abort();
    }
  }

  async #stream(
    { messages, tools, signal, heard }: ModelRequest,
    alive: () => void,
  ): Promise<ModelReply> {
    const result = streamText({
      model: this.#model,
      instructions: this.#setup.systemPrompt,
      messages,
      tools: toolSetOf(tools),
      abortSignal: signal,
      maxRetries: 0,
      // Errors arrive in the stream too; without this the library also prints them.
      onError: () => undefined,
    });
    for await (const part of result.stream) {
      alive();
      if (part.type === 'text-delta') heard('message', part.text);
      else if (part.type === 'reasoning-delta') heard('thought', part.text);
      else if (part.type === 'error') throw part.error;
    }
    signal.throwIfAborted();
    const { toolCalls, usage, finishReason } = await result.finalStep;
    return {
      messages: await result.responseMessages,
      requests: toolCalls.filter(({ invalid }) => !invalid),
      final: toolCalls.length === 0,
      tokens: usage.totalTokens,
      cutOff: CUT_OFF[finishReason],
    };
  }
}

/** The tools have no `execute`, so the library hands their calls back instead of making them. */
function toolSetOf(tools: readonly ToolListing[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
}
