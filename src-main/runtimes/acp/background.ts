import { processTable, type ProcessRow } from '../../base/process/table.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import type { CallUpdate } from './calls.ts';

/** Finds what shell calls left running. The time of its birth tells such a process from the agent's own. */
export class BackgroundWatch {
  readonly #hookProgram?: string;
  readonly #startedAt = new Map<string, number>();
  readonly #finished: { from: number; to: number; command: string }[] = [];

  constructor(hookProgram?: string) {
    this.#hookProgram = hookProgram;
  }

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
    const hook = this.#hookProgram;
    const members = (await tree.members()).filter(
      ({ command }) => !hook || !command.includes(hook),
    );
    const commandOf = ({ parent, bornAt, command }: ProcessRow): string | undefined => {
      if (parent === process.pid || bornAt < first.from) return undefined;
      const call = this.#finished.findLast(({ from, to }) => from <= bornAt && bornAt <= to);
      if (call) return call.command;
      // A background command may fork later and exit, as a daemon does.
      return members.some(({ pid }) => pid === parent) ? undefined : command;
    };
    const left = members.filter((row) => commandOf(row) !== undefined);
    const outermost = left.filter(({ parent }) => !left.some(({ pid }) => pid === parent));
    return [...new Set(outermost.flatMap((row) => commandOf(row) ?? []))];
  }
}
