/** An ACP agent that asks to read a file, over and over, and answers with its median wait. */
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream } from '@agentclientprotocol/sdk';
import { quantile } from '../measure.ts';

const REQUESTS = 200;

agent({ name: 'asking' })
  .onRequest('initialize', () => ({ protocolVersion: 1 }))
  .onRequest('session/new', () => ({ sessionId: 'only' }))
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    const waits: number[] = [];
    while (waits.length < REQUESTS) {
      const toolCallId = `call-${waits.length}`;
      const askedAt = performance.now();
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall: {
          toolCallId,
          kind: 'read',
          title: 'Read',
          locations: [{ path: resolve('notes') }],
        },
        options: [{ optionId: 'yes', name: 'Allow', kind: 'allow_once' }],
      });
      waits.push(performance.now() - askedAt);
      if (outcome.outcome !== 'selected') throw new Error('a request was not allowed');
      await client.notify('session/update', {
        sessionId,
        update: { sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' },
      });
    }
    const content = { type: 'text', text: `median=${quantile(waits, 0.5)};` } as const;
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content },
    });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
