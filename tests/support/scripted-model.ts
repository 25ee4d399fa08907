/** A stand-in for Anthropic's Messages API. The prompt carries the script, so it keeps no state. */
import { randomUUID } from 'node:crypto';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

export interface ToolUse {
  name: string;
  input: object;
}

interface Request {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] }[];
}

const SCRIPT = /SCRIPT\[([\w-]+)\]/;

/** A prompt that makes the model give these replies in turn; a list is made in parallel. */
export function script(...replies: (ToolUse | ToolUse[])[]) {
  return `SCRIPT[${Buffer.from(JSON.stringify(replies)).toString('base64url')}]`;
}

function nextCalls({ messages, tools = [] }: Request): ToolUse[] {
  const scripts = messages.map(({ role, content }) => {
    const text = typeof content === 'string' ? content : content.map(({ text }) => text).join();
    return role === 'user' ? SCRIPT.exec(text)?.[1] : undefined;
  });
  const start = scripts.findLastIndex(Boolean);
  // A request without tools is on the side, such as one for a title.
  if (start < 0 || tools.length === 0) return [];
  const replies = JSON.parse(Buffer.from(scripts[start]!, 'base64url').toString()) as ToolUse[];
  const given = messages.slice(start).filter(({ role }) => role === 'assistant').length;
  return replies.slice(given, given + 1).flat();
}

function reply(request: Request, response: ServerResponse) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = {
    id: randomUUID(),
    type: 'message',
    role: 'assistant',
    model: request.model,
    usage,
  };
  if (!request.stream) {
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...message, content: [{ type: 'text', text: 'Done.' }] }));
    return;
  }
  const emit = (type: string, fields: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const block = (index: number, start: object, delta: object) => {
    emit('content_block_start', { index, content_block: start });
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  };
  const calls = nextCalls(request);
  response.setHeader('content-type', 'text/event-stream');
  emit('message_start', { message: { ...message, content: [] } });
  for (const [index, { name, input }] of calls.entries()) {
    const start = { type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: {} };
    block(index, start, { type: 'input_json_delta', partial_json: JSON.stringify(input) });
  }
  if (calls.length === 0)
    block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done.' });
  emit('message_delta', {
    delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
    usage,
  });
  emit('message_stop');
  response.end();
}

export function scriptedModel() {
  return createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/v1/messages') response.writeHead(404).end();
    else {
      json(request)
        .then((body) => {
          reply(body as Request, response);
        })
        .catch(() => response.destroy());
    }
  });
}
