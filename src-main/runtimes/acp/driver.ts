import { setImmediate } from 'node:timers/promises';
import type { ClientConnection, PromptRequest, StopReason } from '@agentclientprotocol/sdk';
import type { Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import type { Driver, DriverHost, Launch, Introduction, Ready } from '../../sessions/driver.ts';
import type { AgentEntry } from '../agent-schema.ts';
import { readAnswer } from './answers.ts';
import { Pipes } from './pipes.ts';
import { openConversation } from './conversation.ts';
import { asRateLimit, CUT_SHORT, explainError, explainPayer } from './explain.ts';
import { PresetGate } from './preset-gate.ts';
import type { Preset } from './presets/preset.ts';
import { Reporter } from './reporter.ts';
import { shellOf } from './shell.ts';

const TOOLS_HINT =
  '\n\n(From Flotilla: the MCP server "flotilla" has tools for working with other agents, such as ' +
  'mcp__flotilla__spawn_agent and mcp__flotilla__list_agents. Search for them if you need them.)';

export interface DriverSetup {
  readonly entry: AgentEntry;
  readonly preset?: Preset;
  readonly clock: Clock;
  readonly mask: Mask;
  /** Starts the agent's process, and gives the options to apply to it. */
  spawn(
    signal: AbortSignal,
    env: Record<string, string>,
  ): Promise<{ tree: ProcessTree; options: Record<string, string> }>;
  payerSeen(payer: string): void;
}

/** One ACP process that holds one conversation. */
export class AcpDriver implements Driver {
  readonly ready: Promise<Ready>;
  introduction?: Introduction;

  readonly #setup: DriverSetup;
  readonly #host: DriverHost;
  readonly #reporter: Reporter;
  readonly #gate: PresetGate;
  readonly #stopped = new AbortController();
  /** Rejects when the driver stops, with the cause. Every wait on the agent races it. */
  readonly #ended = Promise.withResolvers<never>();
  readonly #startDeadline: Disposable;
  #tree?: ProcessTree;
  #pipes?: Pipes;
  #connection?: ClientConnection;
  /** Set once the agent is ready. */
  #sessionId?: string;
  #payer?: string;
  /** Added to the next prompt. */
  #hint = '';
  #failed = false;
  #stopping?: Promise<void>;

  constructor(setup: DriverSetup, launch: Launch, host: DriverHost) {
    this.#setup = setup;
    this.#host = host;
    const dialect = { ...setup.preset, shell: shellOf(setup.entry.env, setup.preset?.shell) };
    this.#reporter = new Reporter(host, launch.cwd, dialect, this.#stopped.signal);
    this.#gate = new PresetGate({
      ...setup,
      reporter: this.#reporter,
      cancelPrompt: () => this.#cancelPrompt(),
      lost: (cause) => this.#fail(cause),
    });
    const { startTimeoutSecs } = setup.entry;
    this.#startDeadline = setup.clock.after(startTimeoutSecs * 1000, () => {
      const cause = `The agent was not ready after ${startTimeoutSecs} s (startTimeoutSecs).`;
      this.#fail(this.#pipes?.explain(cause) ?? cause);
    });
    this.ready = Promise.race([this.#start(launch), this.#ended.promise]).catch(
      (error: unknown) => {
        void this.stop();
        throw this.#explained(error);
      },
    );
  }

  async prompt(text: string): Promise<'completed' | 'cancelled'> {
    const { calls } = this.#reporter;
    await this.ready;
    const [connection, sessionId] = [this.#connection, this.#sessionId];
    let ending: 'completed' | 'cancelled' = 'cancelled';
    try {
      if (!connection || !sessionId || this.#stopping) return await this.#ended.promise;
      this.#reporter.turnStarted();
      let next: string | undefined = text + this.#hint;
      this.#hint = '';
      let stopReason: StopReason;
      do {
        const request: PromptRequest = { sessionId, prompt: [{ type: 'text', text: next }] };
        const answered = connection.agent.request('session/prompt', request);
        const response = await Promise.race([this.#ended.promise, answered]);
        ({ stopReason } = readAnswer('session/prompt', response));
        if (!this.#gate.countsTokens) this.#reporter.countTokens(response);
        next = await Promise.race([this.#ended.promise, this.#gate.holds.nextPrompt()]);
      } while (next !== undefined);
      const cutShort = CUT_SHORT[stopReason];
      if (cutShort) throw new Error(cutShort);
      if (stopReason !== 'cancelled') ending = 'completed';
      return ending;
    } catch (error) {
      this.#gate.holds.abandon();
      if (this.#stopping && !this.#failed) return 'cancelled';
      throw this.#explained(error);
    } finally {
      // While stopping, a call may go on acting until its process is gone.
      if (!this.#stopping) calls.turnEnded(ending);
    }
  }

  async background(): Promise<string[]> {
    if (!this.#tree) return [];
    const commands = await this.#reporter.background.commandsIn(this.#tree);
    return commands.map((command) => this.#setup.mask.text(command));
  }

  stop(): Promise<void> {
    return (this.#stopping ??= this.#stop());
  }

  async #start(launch: Launch): Promise<Ready> {
    const { preset } = this.#setup;
    const { signal } = this.#stopped;
    const { tree, options } = await this.#setup.spawn(signal, await this.#gate.open(signal));
    this.#tree = tree;
    // Loaded while the agent is starting.
    const { client } = await import('@agentclientprotocol/sdk');
    this.#stopped.signal.throwIfAborted();
    const pipes = new Pipes(tree, (cause, died) => this.#fail(cause, died), this.#setup);
    this.#pipes = pipes;
    pipes.replaying = launch.conversation !== undefined;
    this.#connection = client({ name: 'flotilla' })
      .onNotification('session/update', ({ params }) => {
        if (!pipes.replaying) this.#reporter.updated(params.update);
      })
      .onNotification('auth/status_update', ({ params }) => {
        this.#payer = explainPayer(params, Object.keys(this.#setup.entry.env));
        if (this.#payer) this.#setup.payerSeen(this.#payer);
      })
      .onRequest('session/request_permission', ({ params, signal }) =>
        this.#reporter.asked(params, signal),
      )
      .connect(pipes.stream);

    const meta = preset?.sessionMeta?.(this.#setup.entry.env, launch.cwd);
    const opening = { launch, meta, options };
    const { id, restorable, introduction } = await openConversation(
      this.#connection.agent,
      opening,
    );
    this.introduction = introduction;
    const gate = await this.#gate.prove(this.#connection.agent, launch.cwd);
    pipes.replaying = false;
    if (preset?.hidesTools && launch.tools && !launch.conversation) this.#hint = TOOLS_HINT;
    this.#sessionId = id;
    this.#startDeadline[Symbol.dispose]();
    const payer = this.#payer ?? preset?.expectedPayer;
    return { conversation: restorable ? id : undefined, ...gate, payer };
  }

  #fail(cause: string, died = false): void {
    if (this.#stopping) return;
    this.#failed = true;
    this.#ended.reject(new Error(cause));
    void this.stop();
    if (this.#sessionId !== undefined) this.#host.lost(cause, died);
  }

  #explained(error: unknown): Error {
    const { mask, preset } = this.#setup;
    const explained = mask.text(explainError(error, preset?.signIn));
    return asRateLimit(error, explained) ?? new Error(explained);
  }

  #cancelPrompt(): void {
    const sessionId = this.#sessionId;
    if (sessionId === undefined) return;
    this.#connection?.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
  }

  async #stop(): Promise<void> {
    this.#startDeadline[Symbol.dispose]();
    this.#ended.reject(new Error('The agent was stopped.'));
    // Cancel comes first: an agent that only hears a refusal goes on to its next call.
    this.#cancelPrompt();
    this.#stopped.abort();
    // Lets the answers to held calls go out, and a process that was just made be noted.
    await setImmediate();
    await this.#tree?.stop();
    this.#gate[Symbol.dispose]();
    this.#connection?.close();
    this.#pipes?.[Symbol.dispose]();
    this.#reporter.calls.turnEnded('cancelled');
  }
}
