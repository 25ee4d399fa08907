import { askGate } from './ask-gate.ts';

interface Part {
  callID?: string;
  state?: { status: string };
  tokens?: {
    input: number;
    output: number;
    reasoning: number;
    cache: { read: number; write: number };
  };
}

interface Hooks {
  'tool.execute.before'(
    call: { tool: string; callID: string },
    given: { args: unknown },
  ): Promise<void>;
  event(news: { event: { properties?: { part?: Part } } }): Promise<void>;
}

/** OpenCode loads this as a plugin. Waiting holds a call, and throwing refuses it. */
export default async function flotillaGate(): Promise<Hooks> {
  await askGate({ type: 'live' });
  return {
    async 'tool.execute.before'({ tool, callID }, { args }) {
      const refusal = await askGate({ type: 'call', id: callID, name: tool, input: args });
      if (refusal !== undefined) throw new Error(refusal);
    },
    // Over ACP it tells neither of a subagent's calls nor of any tokens but the last request's.
    async event({ event }) {
      const { callID: id, state, tokens: used } = event.properties?.part ?? {};
      if (used) {
        const tokens =
          used.input + used.output + used.reasoning + used.cache.read + used.cache.write;
        await askGate({ type: 'used', tokens });
      }
      const failed = state?.status === 'error';
      if (id && (failed || state?.status === 'completed'))
        await askGate({ type: 'ended', id, failed });
    },
  };
}
