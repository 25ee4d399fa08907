/** The demo's local agents: ACP processes with no model, which really read and write files. */
import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../base/refusal.ts';
import { PARTS, type Part } from './script.ts';

const OPTIONS: acp.PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
];

class Turn {
  readonly #client: acp.AgentContext;
  readonly #sessionId: string;

  constructor(client: acp.AgentContext, sessionId: string) {
    this.#client = client;
    this.#sessionId = sessionId;
  }

  async play({ reads, writes, compose, lines }: Part): Promise<void> {
    await this.#say(lines.beforeRead);
    const source = await this.#call(
      { kind: 'read', title: `Read ${reads}`, locations: [{ path: resolve(reads) }] },
      () => readFile(reads, 'utf8'),
    );
    await this.#say(lines.beforeWrite);
    const newText = compose(source);
    const content = [{ type: 'diff' as const, path: resolve(writes), newText }];
    await this.#call({ kind: 'edit', title: `Write ${writes}`, content }, async () => {
      await writeFile(writes, newText);
      return `Wrote ${resolve(writes)}`;
    });
    await this.#say(lines.atEnd);
  }

  async #call(
    details: Omit<acp.ToolCall, 'toolCallId'>,
    act: () => Promise<string>,
  ): Promise<string> {
    const toolCallId = randomUUID();
    const toolCall = { toolCallId, ...details };
    const end = (status: acp.ToolCallStatus, rawOutput: string): Promise<void> =>
      this.#update({ sessionUpdate: 'tool_call_update', toolCallId, status, rawOutput });
    await this.#update({ sessionUpdate: 'tool_call', ...toolCall });
    const request: acp.RequestPermissionRequest = {
      sessionId: this.#sessionId,
      toolCall,
      options: OPTIONS,
    };
    const { outcome } = await this.#client.request('session/request_permission', request);
    try {
      if (outcome.outcome !== 'selected' || outcome.optionId !== 'allow') {
        throw new Error(`"${details.title}" was not allowed, so the script cannot go on.`);
      }
      const output = await act();
      await end('completed', output);
      return output;
    } catch (error) {
      await end('failed', messageOf(error));
      throw error;
    }
  }

  #say(text: string): Promise<void> {
    const content = { type: 'text' as const, text: `${text}\n\n` };
    return this.#update({ sessionUpdate: 'agent_message_chunk', content });
  }

  #update(update: acp.SessionUpdate): Promise<void> {
    return this.#client.notify('session/update', { sessionId: this.#sessionId, update });
  }
}

const part = PARTS.find(({ name }) => name === process.argv[2]);
if (!part) throw new Error('The first argument must name a part of the demo.');

acp
  .agent({ name: part.name })
  .onRequest('initialize', () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onRequest('session/prompt', async ({ client, params }) => {
    await new Turn(client, params.sessionId).play(part);
    return { stopReason: 'end_turn' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
