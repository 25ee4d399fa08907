import { workflowNamed } from './places.ts';

/** A workflow's prompt is its inputs as JSON, which this gives as a line each. */
export function readablePrompt(agent: string, prompt: string): string {
  if (workflowNamed(agent.slice(agent.indexOf('/') + 1)) === undefined || !prompt.startsWith('{'))
    return prompt;
  try {
    const inputs = Object.entries(JSON.parse(prompt) as Record<string, unknown>);
    const lines = inputs.map(([name, value]) => `${name}: ${[value].flat().join(', ')}`);
    return lines.join('\n') || 'Run with no inputs';
  } catch {
    // An excerpt, or plain text for a workflow's only input.
    return prompt;
  }
}
