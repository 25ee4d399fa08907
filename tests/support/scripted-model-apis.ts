/** How each of the four model APIs streams a reply. */
import { randomUUID } from 'node:crypto';

export interface ModelCall {
  id: string;
  name: string;
  namespace?: string;
  /** Text for a tool that takes free-form input. */
  input: object | string;
}

/** Either calls, or a text. */
export interface Reply {
  calls: ModelCall[];
  text: string;
}

type Event = Record<string, unknown> & { type?: string };

const [INPUT, OUTPUT] = [100, 10];
const usage = { input_tokens: INPUT, output_tokens: OUTPUT, total_tokens: INPUT + OUTPUT };

function anthropic({ calls, text }: Reply, model?: string): Event[] {
  const blocks = calls.map(({ id, name, input }): object[] => [
    { type: 'tool_use', id, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ]);
  if (text)
    blocks.push([
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ]);
  const message = {
    id: randomUUID(),
    type: 'message',
    role: 'assistant',
    model,
    usage,
    content: [],
  };
  return [
    { type: 'message_start', message },
    ...blocks.flatMap(([start, delta], index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: text ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
}

function chat({ calls, text }: Reply, model?: string): Event[] {
  const chunk = { id: randomUUID(), object: 'chat.completion.chunk', created: 0, model };
  const asked = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const delta = { role: 'assistant', ...(text ? { content: text } : { tool_calls: asked }) };
  return [
    { ...chunk, choices: [{ index: 0, delta }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: text ? 'stop' : 'tool_calls' }],
      usage: { prompt_tokens: INPUT, completion_tokens: OUTPUT, total_tokens: INPUT + OUTPUT },
    },
  ];
}

function responses({ calls, text }: Reply): Event[] {
  const id = randomUUID();
  const message = { type: 'message', role: 'assistant', id: `msg_${id}` };
  const said = [
    { type: 'response.output_item.added', item: { ...message, content: [] } },
    { type: 'response.output_text.delta', item_id: message.id, delta: text },
    {
      type: 'response.output_item.done',
      item: { ...message, content: [{ type: 'output_text', text }] },
    },
  ];
  const asked = calls.map(({ id: call_id, input, ...names }) => ({
    type: 'response.output_item.done',
    item:
      typeof input === 'string'
        ? { type: 'custom_tool_call', call_id, ...names, input }
        : { type: 'function_call', call_id, ...names, arguments: JSON.stringify(input) },
  }));
  return [
    { type: 'response.created', response: { id } },
    ...(text ? said : asked),
    { type: 'response.completed', response: { id, usage } },
  ];
}

function gemini({ calls, text }: Reply): Event[] {
  const asked = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
  const content = { role: 'model', parts: text ? [{ text }] : asked };
  const usageMetadata = {
    promptTokenCount: INPUT,
    candidatesTokenCount: OUTPUT,
    totalTokenCount: INPUT + OUTPUT,
  };
  return [{ candidates: [{ index: 0, content, finishReason: 'STOP' }], usageMetadata }];
}

/** By the end of the request's path. `whole` answers a side request that wants no stream. */
export const APIS = {
  '/messages': {
    events: anthropic,
    whole: {
      type: 'message',
      role: 'assistant',
      usage,
      content: [{ type: 'text', text: 'Done.' }],
    },
  },
  '/chat/completions': {
    events: chat,
    whole: {
      choices: [{ message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }],
    },
  },
  '/responses': { events: responses, whole: {} },
  enerateContent: { events: gemini, whole: gemini({ calls: [], text: '{}' })[0] },
};
