import type { Call } from '../../../src-main/api/views.ts';

function argumentsOf({ kind, input = '' }: Call): Record<string, unknown> {
  try {
    return kind === 'delegate' ? { ...(JSON.parse(input) as object) } : {};
  } catch {
    // History keeps only the start of a long input.
    return {};
  }
}

/** The arguments of a delegation tool by name, so that a prompt reads as text. */
export function fieldsOf(call: Call): [name: string, text: string][] {
  return Object.entries(argumentsOf(call)).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
}

export function startsAChild({ tool }: Call): boolean {
  return tool === 'spawn_agent';
}

/** Each vendor spells the tool's name in its own way, and none says who gets the work. */
export function titleOf(call: Call): string {
  if (!startsAChild(call)) return call.title;
  const { name } = { ...(argumentsOf(call).target as { name?: unknown }) };
  return typeof name === 'string' ? `Delegate to ${name}` : 'Delegate';
}
