import { processTable, type ProcessRow } from '../../base/process/table.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import { programPath } from '../../base/programs.ts';
import type { CallUpdate } from './calls.ts';

/** Tells what shell calls left running from the agent's own helpers, by when each was born. */
export class BackgroundWatch {
  readonly #startedAt = new Map<string, number>();
  readonly #finished: { from: number; to: number; command: string }[] = [];

  note({ call, status }: CallUpdate): void {
    if (call.kind !== 'shell') return;
    const from = this.#startedAt.get(call.id);
    if (status === 'running') {
      this.#startedAt.set(call.id, from ?? processTable.now());
    } else if (from !== undefined) {
      this.#startedAt.delete(call.id);
      const command = call.command ?? call.title;
      if (status !== 'pending') this.#finished.push({ from, to: processTable.now(), command });
    }
  }

  /** Names the call where it can, since agents wrap each command in pages of shell code. */
  async commandsIn(tree: ProcessTree): Promise<string[]> {
    const [first] = this.#finished;
    if (!first) return [];
    // The hook of a held call may have been born while the call before it ran.
    const hook = programPath('codex-hook');
    const members = (await tree.members()).filter(({ command }) => !command.includes(hook));
    const commandOf = ({ parent, bornAt, command }: ProcessRow): string | undefined => {
      if (parent === process.pid || bornAt < first.from) return undefined;
      const call = this.#finished.find(({ from, to }) => from <= bornAt && bornAt <= to);
      if (call) return call.command;
      // A background command may fork later and exit, as a daemon does.
      return members.some(({ pid }) => pid === parent) ? undefined : command;
    };
    const left = members.filter((row) => commandOf(row) !== undefined);
    const outermost = left.filter(({ parent }) => !left.some(({ pid }) => pid === parent));
    return [...new Set(outermost.flatMap((row) => commandOf(row) ?? []))];
  }
}
