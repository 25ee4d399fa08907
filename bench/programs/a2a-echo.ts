// The SDK at its cheapest: it answers with a message, so no task is made or stored.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { AGENT_CARD_PATH, AgentCard, Role } from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  type AgentExecutor,
} from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

/** Longer than any wait between rounds, so that no round begins by connecting. */
const KEEP_ALIVE_MS = 600_000;

const echo: AgentExecutor = {
  execute: ({ userMessage, contextId }, events) => {
    const answer = { ...userMessage, messageId: randomUUID(), contextId, role: Role.ROLE_AGENT };
    events.publish(AgentEvent.message(answer));
    events.finished();
    return Promise.resolve();
  },
  cancelTask: () => Promise.resolve(),
};

const app = express().disable('etag');
const server = app.listen(0, '127.0.0.1');
server.keepAliveTimeout = KEEP_ALIVE_MS;
await once(server, 'listening');
const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;

const card = AgentCard.fromJSON({
  name: 'echo',
  capabilities: {},
  supportedInterfaces: [
    { url: `http://${address}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ],
});
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), echo);
app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
app.use(`/${AGENT_CARD_PATH}`, agentCardHandler({ agentCardProvider: requestHandler }));
console.log(address);
