import type {
  ContentBlock,
  PermissionOptionKind,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Verdict } from '../../gate/call.ts';
import type { DriverHost, Usage } from '../../sessions/driver.ts';
import { STATUS_AFTER } from '../../sessions/transcript.ts';
import { BackgroundWatch } from './background.ts';
import { Calls } from './calls.ts';
import type { Dialect } from './presets/preset.ts';

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };
const ONLY_FOR_GOOD =
  'The agent offered no way to allow this call once. Allowing it always would bypass the gate.';

/** Not yet in the stable protocol, but most agents send it with a turn's end, and Qwen with each reply. */
const withUsage = z.object({ usage: z.object({ totalTokens: z.number() }) });

/** Passes what the agent says and asks on to the session, in the session's terms. */
export class Reporter {
  readonly calls: Calls;
  readonly background: BackgroundWatch;
  readonly #host: DriverHost;
  readonly #stopped: AbortSignal;
  #usage: Usage = {};
  /** Of the latest words, unless a call or a prompt has come since and so ended their paragraph. */
  #messageId?: string | null;

  constructor(host: DriverHost, cwd: string, dialect: Dialect, stopped: AbortSignal) {
    this.#host = host;
    this.#stopped = stopped;
    this.background = new BackgroundWatch(dialect.hook?.program);
    this.calls = new Calls(cwd, dialect, (update) => {
      this.#messageId = undefined;
      this.background.note(update);
      host.report(update);
    });
  }

  turnStarted(): void {
    this.#messageId = undefined;
    this.calls.turnStarted();
  }

  updated(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const { content, sessionUpdate, messageId } = update;
        const role = sessionUpdate === 'agent_message_chunk' ? 'message' : 'thought';
        const text = textOf(content);
        if (text !== '') {
          const gap = role === 'message' ? this.#gapBefore(messageId) : '';
          this.#host.report({ type: 'text', role, text: gap + text });
        }
        this.countTokens(update._meta);
        break;
      }
      case 'tool_call':
        this.calls.announced(update);
        break;
      case 'tool_call_update':
        this.calls.updated(update);
        break;
      case 'plan': {
        const steps = update.entries.map(({ content, status }) => ({ text: content, status }));
        this.#host.report({ type: 'plan', steps });
        break;
      }
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.#used({ costUsd: update.cost.amount });
        break;
      default:
      // The rest concerns an editor's menus, not the work.
    }
  }

  countTokens(message: unknown): void {
    const tokens = withUsage.safeParse(message).data?.usage.totalTokens;
    if (tokens !== undefined) this.addTokens(tokens);
  }

  addTokens(tokens: number): void {
    this.#used({ tokens: (this.#usage.tokens ?? 0) + tokens });
  }

  async asked(
    { toolCall, options }: RequestPermissionRequest,
    withdrawnByAgent: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const select = (kind: PermissionOptionKind): RequestPermissionResponse | undefined => {
      const option = options.find((offered) => offered.kind === kind);
      return option && { outcome: { outcome: 'selected', optionId: option.optionId } };
    };
    const allowance = select('allow_once');
    const { id, passed } = this.calls.requested(toolCall);
    if (passed && allowance && !this.#stopped.aborted) return allowance;
    const objection = allowance ? undefined : ONLY_FOR_GOOD;
    const { decision } = await this.judge(id, withdrawnByAgent, objection);
    if (decision === 'cancelled') return CANCELLED;
    return (decision === 'allow' ? allowance : select('reject_once')) ?? CANCELLED;
  }

  /** Takes a known call to the gate. With an `objection` it is denied, and nobody is asked. */
  async judge(id: string, withdrawnByAgent = this.#stopped, objection?: string): Promise<Verdict> {
    const withdrawn = AbortSignal.any([withdrawnByAgent, this.#stopped]);
    const call = await this.calls.hold(id);
    let verdict: Verdict = objection
      ? { decision: 'deny', note: objection }
      : await unless(withdrawn, () => this.#host.ask(call, withdrawn));
    // Checked again: some agents run a call that is allowed after they were told to cancel.
    if (withdrawn.aborted) verdict = { decision: 'cancelled' };
    const note = verdict.decision === 'deny' ? verdict.note : undefined;
    this.calls.answered(id, STATUS_AFTER[verdict.decision], note);
    return verdict;
  }

  /** A change of id starts a new message, which must not run on from the last. */
  #gapBefore(messageId?: string | null): string {
    const isAnother = messageId && this.#messageId && messageId !== this.#messageId;
    this.#messageId = messageId;
    return isAnother ? '\n\n' : '';
  }

  #used(change: Usage): void {
    this.#usage = { ...this.#usage, ...change };
    this.#host.report({ type: 'usage', usage: this.#usage });
  }
}

function textOf(content: ContentBlock): string {
  if (content.type === 'text') return content.text;
  if (content.type === 'resource_link') return `[${content.name}](${content.uri})`;
  if (content.type !== 'resource') return `[${content.type}]`;
  return 'text' in content.resource ? content.resource.text : `[${content.resource.uri}]`;
}

function unless(withdrawn: AbortSignal, ask: () => Promise<Verdict>): Promise<Verdict> {
  if (withdrawn.aborted) return Promise.resolve({ decision: 'cancelled' });
  const { promise, resolve, reject } = Promise.withResolvers<Verdict>();
  const giveUp = (): void => {
    resolve({ decision: 'cancelled' });
  };
  withdrawn.addEventListener('abort', giveUp);
  ask().then(resolve, reject);
  return promise.finally(() => {
    withdrawn.removeEventListener('abort', giveUp);
  });
}
