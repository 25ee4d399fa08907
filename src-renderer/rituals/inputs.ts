import { workflowNamed } from './places.ts';

/** What may close JSON that was cut off in or after a text, or a list of texts. */
const CLOSERS = ['}', ']}', '"}', '"]}'];
/** A cut in an input's name takes that input away, and no name is longer than this. */
const MAX_CHARS_DROPPED = 70;

/** A workflow's prompt is its inputs as JSON, which this gives as `name: value` pairs. */
export function readablePrompt(agent: string, prompt: string, separator = ' · '): string {
  const isWorkflow = workflowNamed(agent.slice(agent.indexOf('/') + 1)) !== undefined;
  if (!isWorkflow || !prompt.startsWith('{')) return prompt;
  const isExcerpt = prompt.startsWith('{"') && prompt.endsWith('…');
  const inputs = isExcerpt ? inputsInStart(prompt.slice(0, -1)) : inputsIn(prompt);
  if (!inputs) return prompt;
  const pairs = Object.entries(inputs).map(
    ([name, value]) => `${name}: ${[value].flat().join(', ')}`,
  );
  return pairs.join(separator) + (isExcerpt ? '…' : '') || 'Run with no inputs';
}

function inputsInStart(start: string): object | undefined {
  for (let dropped = 0; dropped <= MAX_CHARS_DROPPED; dropped++) {
    const kept = start.slice(0, start.length - dropped);
    const inputs = CLOSERS.map((closer) => inputsIn(kept + closer)).find(Boolean);
    if (inputs) return inputs;
  }
  return undefined;
}

function inputsIn(json: string): object | undefined {
  try {
    return JSON.parse(json) as object;
  } catch {
    // Plain text for a workflow's only input may begin with a brace too.
    return undefined;
  }
}
