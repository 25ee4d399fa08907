/** A model server for both protocols, which gives the replies that a test lines up. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

interface Answer {
  text?: string;
  /** A tool's name and its arguments. */
  calls?: [string, object][];
}
export type ScriptedReply = Answer | ((response: ServerResponse) => void);

/** Each reply is reported as 110 tokens. */
function anthropicEvents({ text, calls = [] }: Answer, id: string) {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const blocks = calls.map(([name, input], index): object[] => [
    { type: 'tool_use', id: `${id}_${index}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ]);
  if (text !== undefined)
    blocks.unshift([
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ]);
  const stop_reason = calls.length > 0 ? 'tool_use' : 'end_turn';
  return [
    { type: 'message_start', message: { id, role: 'assistant', usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}

function openAiEvents({ text, calls = [] }: Answer, id: string) {
  const tool_calls = calls.map(([name, input], index) => ({
    index,
    id: `${id}_${index}`,
    function: { name, arguments: JSON.stringify(input) },
  }));
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  return [
    { id, choices: [{ delta: { role: 'assistant', content: text, tool_calls } }] },
    { id, choices: [{ delta: {}, finish_reason }] },
    { id, choices: [], usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } },
  ];
}

const PROTOCOLS = { '/v1/messages': anthropicEvents, '/v1/chat/completions': openAiEvents };

export function failure(status: number, message: string, headers = {}): ScriptedReply {
  return (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ type: 'error', error: { type: 'error', message } }));
}

export async function startModelServer(replies: ScriptedReply[]) {
  const requests: { headers: IncomingHttpHeaders; body: string; open: boolean }[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const seen = { headers: request.headers, body: JSON.stringify(body), open: true };
      response.on('close', () => (seen.open = false));
      const reply = replies[requests.push(seen) - 1] ?? failure(500, 'the script has run out');
      if (typeof reply === 'function') return reply(response);
      const events = PROTOCOLS[request.url as keyof typeof PROTOCOLS](reply, `r${requests.length}`);
      response.setHeader('content-type', 'text/event-stream');
      response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { baseUrl, requests, close };
}
