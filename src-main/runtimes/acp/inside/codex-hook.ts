/** Codex runs this before each tool call, and waits for it. */
import { json } from 'node:stream/consumers';
import { askGate } from './ask-gate.ts';

interface HookInput {
  tool_use_id: string;
  tool_name: string;
  tool_input: unknown;
}

const {
  tool_use_id: id,
  tool_name: name,
  tool_input: input,
} = (await json(process.stdin)) as HookInput;
const refusal = await askGate({ type: 'call', id, name, input });
if (refusal !== undefined) {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: refusal,
  };
  console.log(JSON.stringify({ hookSpecificOutput }));
}
