import type { Call } from '../../../src-main/api/views.ts';
import { pathFrom } from './faithful.ts';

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

/** Says who gets delegated work, and leaves the session's folder out of a file's name. */
export function titleOf(call: Call, cwd: string): string {
  if (call.command !== undefined) return call.title;
  if (!startsAChild(call)) {
    return call.paths.reduce(
      (title, path) => title.split(path).join(pathFrom(cwd, path)),
      call.title,
    );
  }
  const { name } = { ...(argumentsOf(call).target as { name?: unknown }) };
  return typeof name === 'string' ? `Delegate to ${name}` : 'Delegate';
}
