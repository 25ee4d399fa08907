import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  type AgentExecutor,
  type ExecutionEventBus,
  type RequestContext,
} from '@a2a-js/sdk/server';
import {
  agentCardHandler,
  jsonRpcHandler,
  restHandler,
  UserBuilder,
} from '@a2a-js/sdk/server/express';
import express, { type RequestHandler } from 'express';
import { onTestFinished } from 'vitest';

export interface AgentOptions {
  version?: '1.0' | '0.3';
  binding?: 'JSONRPC' | 'HTTP+JSON';
  streaming?: boolean;
  /** Starts each of its answers. */
  voice?: string;
  /** The service's address in the card, if not its own. */
  serviceUrl?: string;
}

const says = (text: string) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] });

/** Does what the prompt says: `message`, `fail`, `ask`, `wait` or `flood`. It echoes the rest. */
class ScriptedExecutor implements AgentExecutor {
  /** Tasks that wait, each with the call that lets it finish. */
  readonly waiting = new Map<string, (cancelled?: true) => void>();
  readonly cancelled: string[] = [];
  readonly prompts: string[] = [];
  readonly #contexts = new Map<string, string>();
  readonly #voice: string;

  constructor(voice: string) {
    this.#voice = voice;
  }

  async execute({ taskId, contextId, task, userMessage }: RequestContext, bus: ExecutionEventBus) {
    const prompt = String(userMessage.parts[0]?.content?.value);
    this.prompts.push(prompt);
    if (prompt === 'message') {
      bus.publish(AgentEvent.message(Message.fromJSON({ ...says('at once'), contextId })));
      return;
    }
    this.#contexts.set(taskId, contextId);
    const status = { state: 'TASK_STATE_SUBMITTED' };
    bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
    this.#move(bus, taskId, 'WORKING');
    if (prompt === 'fail') this.#move(bus, taskId, 'FAILED', 'Out of ink.');
    if (prompt === 'ask') this.#move(bus, taskId, 'INPUT_REQUIRED', 'Which city?');
    if (prompt === 'fail' || prompt === 'ask') return;
    if (prompt === 'wait' && (await new Promise((go) => this.waiting.set(taskId, go)))) return;

    const chunks = prompt === 'flood' ? Array(9).fill('x'.repeat(2 ** 20)) : [this.#voice, prompt];
    for (const [index, text] of chunks.entries()) {
      const artifact = { artifactId: 'answer', parts: [{ text: text as string }] };
      const update = { taskId, contextId, artifact, append: index > 0 };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    }
    this.#move(bus, taskId, 'COMPLETED');
  }

  cancelTask(taskId: string, bus: ExecutionEventBus) {
    this.cancelled.push(taskId);
    this.#move(bus, taskId, 'CANCELED');
    this.waiting.get(taskId)?.(true);
    return Promise.resolve();
  }

  #move(bus: ExecutionEventBus, taskId: string, state: string, words?: string) {
    const status = { state: `TASK_STATE_${state}`, message: words && says(words) };
    const update = { taskId, contextId: this.#contexts.get(taskId), status };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(update)));
  }
}

/** An agent on the SDK's own server, under `/agent` on loopback. By default it ends with the test. */
export async function startAgent(
  options: AgentOptions = {},
  atEnd: (stop: () => void) => void = onTestFinished,
) {
  const { version = '1.0', binding = 'JSONRPC', streaming = true, voice = 'echo: ' } = options;
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}/agent`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  atEnd(stop);

  const card = AgentCard.fromJSON({
    name: 'Researcher',
    description: 'Looks things up',
    version: '2.1',
    capabilities: { streaming },
    skills: ['search', 'summarise'].map((id) => ({ id, name: id, description: `Can ${id}` })),
    supportedInterfaces: [
      {
        url: options.serviceUrl ?? `${url}/service`,
        protocolBinding: binding,
        protocolVersion: version,
      },
    ],
  });
  const executor = new ScriptedExecutor(voice);
  const agent = {
    url,
    card,
    executor,
    requests: [] as { method: string; headers: IncomingHttpHeaders }[],
    /** Sees each request before the SDK does. */
    intercept: undefined as RequestHandler | undefined,
    stop,
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    dropConnections: () => server.closeAllConnections(),
    finishTasks: () => executor.waiting.forEach((go) => go()),
  };

  app.use((request, response, next) => {
    agent.requests.push({ method: request.method, headers: { ...request.headers } });
    // A 0.3 agent knows no such header, and so serves its card in the old shape.
    if (version === '0.3') delete request.headers['a2a-version'];
    if (agent.intercept) void agent.intercept(request, response, next);
    else next();
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  const legacyCompat = { enabled: version === '0.3' };
  const serve = binding === 'JSONRPC' ? jsonRpcHandler : restHandler;
  app.use(
    '/agent/.well-known/agent-card.json',
    agentCardHandler({ agentCardProvider: requestHandler, legacyCompat }),
  );
  app.use(
    '/agent/service',
    serve({ requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat }),
  );
  return agent;
}
