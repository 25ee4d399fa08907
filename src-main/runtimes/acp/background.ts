import { processTable, type ProcessRow } from '../../base/process/table.ts';
import type { ProcessTree } from '../../base/process/tree.ts';
import type { CallUpdate } from './calls.ts';

/** Tells what shell calls left running from the agent's own helpers, by when each was born. */
export class BackgroundWatch {
  readonly #startedAt = new Map<string, number>();
  readonly #finished: { from: number; to: number }[] = [];

  note({ call, status }: CallUpdate): void {
    if (call.kind !== 'shell') return;
    const from = this.#startedAt.get(call.id);
    if (status === 'running') {
      this.#startedAt.set(call.id, from ?? processTable.now());
    } else if (from !== undefined) {
      this.#startedAt.delete(call.id);
      if (status !== 'pending') this.#finished.push({ from, to: processTable.now() });
    }
  }

  async commandsIn(tree: ProcessTree): Promise<string[]> {
    const [first] = this.#finished;
    if (!first) return [];
    const members = await tree.members();
    const descendants = members.filter(({ parent }) => parent !== process.pid);
    const left = descendants.filter(
      (row) =>
        this.#finished.some(({ from, to }) => row.bornAt >= from && row.bornAt <= to) ||
        // A background command may fork later and exit, as a daemon does.
        (row.bornAt >= first.from && !hasParentIn(members, row)),
    );
    return left.filter((row) => !hasParentIn(left, row)).map(({ command }) => command);
  }
}

function hasParentIn(rows: readonly ProcessRow[], { parent }: ProcessRow): boolean {
  return rows.some(({ pid }) => pid === parent);
}
