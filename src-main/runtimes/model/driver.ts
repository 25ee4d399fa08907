import { randomUUID } from 'node:crypto';
import type { ModelMessage, ToolResultPart } from 'ai';
import type { Clock } from '../../base/clock.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import type { Call, Verdict } from '../../gate/call.ts';
import { toolCall } from '../../gate/tool-call.ts';
import type { GateLevel } from '../../plane/member.ts';
import type { Driver, DriverHost, Launch, Ready } from '../../sessions/driver.ts';
import { STATUS_AFTER, type CallStatus } from '../../sessions/transcript.ts';
import type { AgentEntry } from '../agent-schema.ts';
import { payerOf, type Endpoint } from './endpoint.ts';
import type { Model, ModelReply, ToolRequest } from './model.ts';
import type { ToolAnswer, Toolbox } from './toolbox.ts';

export const MODEL_GATE: GateLevel = 'every-call';
const NOT_RUN: ToolAnswer = { text: 'The turn was cancelled before this call ran.', failed: true };

export interface ModelDriverSetup {
  readonly clock: Clock;
  readonly entry: AgentEntry;
  readonly endpoint: Promise<Endpoint>;
}

interface Opened {
  readonly endpoint: Endpoint;
  readonly model: Model;
}

/** The built-in agent: ask the model, make the calls that it wants, and again until it is done. */
export class ModelDriver implements Driver {
  readonly ready: Promise<Ready>;
  readonly #host: DriverHost;
  readonly #opened: Promise<Opened>;
  readonly #stopping = new AbortController();
  readonly #messages: ModelMessage[] = [];
  #toolbox?: Toolbox;
  #tokens = 0;

  constructor(setup: ModelDriverSetup, launch: Launch, host: DriverHost) {
    this.#host = host;
    this.#opened = this.#open(setup, launch);
    this.ready = this.#opened.then(({ endpoint }) => ({
      gate: MODEL_GATE,
      payer: payerOf(endpoint),
    }));
  }

  async prompt(text: string): Promise<'completed' | 'cancelled'> {
    // A prompt that got no answer and is sent again is still one prompt.
    if (this.#messages.at(-1)?.content !== text)
      this.#messages.push({ role: 'user', content: text });
    try {
      for (;;) {
        const reply = await this.#think();
        if (!reply || !(await this.#act(reply.requests))) return 'cancelled';
        if (reply.cutOff !== undefined) throw new Refusal('saturated', reply.cutOff);
        if (reply.final) return 'completed';
      }
    } catch (error) {
      if (this.#stopping.signal.aborted) return 'cancelled';
      throw error;
    }
  }

  background(): Promise<string[]> {
    return Promise.resolve([]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.allSettled([this.#toolbox?.close()]);
  }

  async #open(setup: ModelDriverSetup, { tools }: Launch): Promise<Opened> {
    const { signal } = this.#stopping;
    const endpoint = await setup.endpoint;
    // The libraries behind these two are large, and most fleets have no model agent.
    const { Model } = await import('./model.ts');
    const { Toolbox } = await import('./toolbox.ts');
    const model = await Model.open({ ...setup.entry, clock: setup.clock, endpoint });
    signal.throwIfAborted();
    if (tools) {
      this.#toolbox = new Toolbox();
      await this.#toolbox.connect(tools, signal);
    }
    return { endpoint, model };
  }

  /** Gives nothing if the gate did not let the model be called. */
  async #think(): Promise<ModelReply | undefined> {
    const { signal } = this.#stopping;
    const { endpoint, model } = await this.#opened;
    const title = `Ask ${endpoint.id}`;
    const call: Call = { id: randomUUID(), kind: 'think', title, paths: [], diffs: [] };
    if ((await this.#pass(call)).decision !== 'allow') return undefined;
    try {
      const reply = await model.reply({
        messages: this.#messages,
        tools: (await this.#toolbox?.list(signal)) ?? [],
        signal,
        heard: (role, text) => this.#host.report({ type: 'text', role, text }),
      });
      this.#messages.push(...reply.messages);
      this.#report(call, 'completed');
      if (reply.tokens) {
        this.#tokens += reply.tokens;
        this.#host.report({ type: 'usage', usage: { tokens: this.#tokens } });
      }
      return reply;
    } catch (error) {
      this.#report(call, signal.aborted ? 'cancelled' : 'failed', messageOf(error));
      throw error;
    }
  }

  /** False if the turn was cancelled. Every request is answered, or the next turn would be refused. */
  async #act(requests: readonly ToolRequest[]): Promise<boolean> {
    let answer: ToolAnswer | undefined;
    for (const request of requests) {
      if (answer !== NOT_RUN) answer = await this.#useTool(request);
      this.#messages.push({ role: 'tool', content: [resultOf(request, answer)] });
    }
    return answer !== NOT_RUN;
  }

  async #useTool({ toolName, input }: ToolRequest): Promise<ToolAnswer> {
    const call = toolCall(toolName, input);
    const verdict = await this.#pass(call);
    if (verdict.decision === 'deny') {
      return { text: `This call was denied. ${verdict.note}`.trim(), failed: true };
    }
    if (verdict.decision === 'cancelled' || !this.#toolbox) return NOT_RUN;
    const answer = await this.#toolbox.call(toolName, input, this.#stopping.signal);
    this.#report(call, answer.failed ? 'failed' : 'completed', answer.text);
    return answer;
  }

  async #pass(call: Call): Promise<Verdict> {
    const { signal } = this.#stopping;
    signal.throwIfAborted();
    this.#report(call, 'pending');
    const verdict = await this.#host.ask(call, signal);
    this.#report(call, STATUS_AFTER[verdict.decision]);
    return verdict;
  }

  #report(call: Call, status: CallStatus, output?: string): void {
    this.#host.report({ type: 'call', call, status, output });
  }
}

function resultOf(
  { toolCallId, toolName }: ToolRequest,
  { text, failed }: ToolAnswer,
): ToolResultPart {
  const output = { type: failed ? 'error-text' : 'text', value: text } as const;
  return { type: 'tool-result', toolCallId, toolName, output };
}
