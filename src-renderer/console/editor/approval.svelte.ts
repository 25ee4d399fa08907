import type { Item } from '../../../src-main/api/registry-views.ts';
import type { ConsoleKind } from '../kinds.ts';
import { same, spelled, type Fields } from '../values.ts';

/** Whether a draft needs approval, as far as the window can tell. The registry has the last word. */
export class DraftApproval {
  readonly #kind: ConsoleKind;
  #approved = $state.raw<Fields>();
  #refused = $state(false);

  constructor(kind: ConsoleKind) {
    this.#kind = kind;
  }

  appliesTo(entry: Fields): boolean {
    return this.#kind.approvalCovers !== undefined && !isTrusted(entry);
  }

  covers(entry: Fields, saved?: Item): boolean {
    if (this.#refused) return false;
    const isInGoodStanding = saved?.written && saved.state !== 'unapproved' && !isTrusted(saved);
    const known = [this.#approved, isInGoodStanding && { name: saved.name, ...saved.written }];
    return known.some((other) => other && same(this.#terms(other), this.#terms(entry)));
  }

  async give(entry: Fields): Promise<void> {
    await this.#kind.api.approveDraft({ ...entry, name: spelled(entry.name) });
    this.#approved = entry;
    this.#refused = false;
  }

  noteRefusal(): void {
    this.#refused = true;
  }

  #terms(entry: Fields): unknown[] {
    return ['name', ...(this.#kind.approvalCovers ?? [])].map((field) => entry[field]);
  }
}

function isTrusted({ trust }: Fields): boolean {
  return spelled(trust).toLowerCase() === 'trusted';
}
