import type { ClientContext } from '@agentclientprotocol/sdk';
import type { Ready } from '../../sessions/driver.ts';
import { HookHolds, type HookHoldsParts } from './hook-holds.ts';
import { HookServer } from './hook-server.ts';
import type { HookMessage } from './inside/ask-gate.ts';
import type { Preset } from './presets/preset.ts';

const UNPROVEN = 'The agent could not confirm that the gate is set.';
const WEAKER = 'Only the calls that it asks about are held.';

export interface PresetGateParts extends Omit<HookHoldsParts, 'dialect'> {
  readonly preset?: Preset;
  lost(cause: string): void;
}

/** What a preset adds to permission requests: its way in from inside the agent, and its proof. */
export class PresetGate implements Disposable {
  readonly holds: HookHolds;
  readonly #parts: PresetGateParts;
  readonly #server = new HookServer((message, hungUp) => this.#hear(message, hungUp));
  #heardFromInside = false;

  constructor(parts: PresetGateParts) {
    this.#parts = parts;
    this.holds = new HookHolds({ ...parts, dialect: parts.preset?.hook ?? {} });
  }

  get countsTokens(): boolean {
    return this.#heardFromInside && this.#parts.preset?.hook?.follows === true;
  }

  /** Resolves to the variables that the agent needs. */
  async open(closed: AbortSignal): Promise<Record<string, string>> {
    const { preset } = this.#parts;
    return (preset?.hook ?? preset?.adapter.preload) ? this.#server.listen(closed) : {};
  }

  /** The level that this process really has. */
  async prove(agent: ClientContext, cwd: string): Promise<Pick<Ready, 'gate' | 'gateNote'>> {
    const { preset, reporter } = this.#parts;
    if (!preset) return { gate: 'asked-calls' };
    const witnesses = { agent, cwd, heardFromInside: this.#heardFromInside };
    const fault = await Promise.try(() => preset.gateFault?.(witnesses)).catch(() => UNPROVEN);
    if (fault !== undefined) return { gate: 'asked-calls', gateNote: `${fault} ${WEAKER}` };
    if (preset.hook ?? preset.asksAboutAll) {
      reporter.calls.onBypass = ({ title }) =>
        this.#parts.lost(`The agent was ended because "${title}" ran without passing the gate.`);
    }
    return { gate: 'every-call', gateNote: preset.gateNote };
  }

  [Symbol.dispose](): void {
    this.#server[Symbol.dispose]();
  }

  async #hear(message: HookMessage, hungUp: Promise<undefined>): Promise<string | undefined> {
    const { reporter } = this.#parts;
    switch (message.type) {
      case 'call':
        return this.holds.hold(message, hungUp);
      case 'live':
        this.#heardFromInside = true;
        break;
      case 'used':
        reporter.addTokens(message.tokens);
        break;
      case 'ended':
        reporter.calls.updated({
          toolCallId: message.id,
          status: message.failed ? 'failed' : 'completed',
        });
    }
    return undefined;
  }
}
