/** An ACP agent that reports as many events as its prompt says, or else 20 a second without end. */
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { agent, ndJsonStream, type SessionUpdate } from '@agentclientprotocol/sdk';

const STREAM_GAP_MS = 50;
/** Long bursts come in parts, so that history keeps up. */
const BURST = 100;

let told = 0;

/** Messages and calls take turns, so that every event is a row of its own. */
function nextUpdate(): SessionUpdate {
  told++;
  if (told % 2 === 0) {
    const text = `Event ${told}. The **token** check in \`auth.ts\` runs:\n\n- first\n- always`;
    return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
  }
  const call = { toolCallId: `call-${told}`, title: `Read file-${told}.ts` };
  return { sessionUpdate: 'tool_call', kind: 'read', status: 'completed', ...call };
}

agent({ name: 'talking' })
  .onRequest('initialize', () => ({ protocolVersion: 1 }))
  .onRequest('session/new', () => ({ sessionId: 'only' }))
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const count = Number(prompt[0]?.type === 'text' && prompt[0].text) || Infinity;
    for (let sent = 0; sent < count; sent++) {
      await client.notify('session/update', { sessionId, update: nextUpdate() });
      if (count === Infinity || sent % BURST === 0) await sleep(STREAM_GAP_MS);
    }
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
