import { randomUUID } from 'node:crypto';
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { ADDRESS, launch } from '../launch.ts';
import type { Contestant } from '../measure.ts';

/** The SDK's own client, whose `fetch` keeps its connections alive. */
export async function startA2a(owner: AsyncDisposableStack): Promise<Contestant> {
  const address = await launch(owner, ['bench/programs/a2a-echo.ts'], ADDRESS);
  const client = await new ClientFactory().createFromUrl(`http://${address}`);
  return {
    name: 'A2A SDK',
    async ask(text) {
      const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] };
      const answer = await client.sendMessage(SendMessageRequest.fromJSON({ message }));
      const content = 'parts' in answer ? answer.parts[0]?.content : undefined;
      return content?.$case === 'text' ? content.value : '';
    },
  };
}
