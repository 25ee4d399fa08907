import type { DelegationRecord } from '../../src-main/api/views.ts';

export interface Branch {
  readonly delegation: DelegationRecord;
  readonly depth: number;
}

/** Each delegation followed by its descendants. One whose parent has ended stands as a root. */
export function inTreeOrder(delegations: readonly DelegationRecord[]): Branch[] {
  const ids = new Set(delegations.map(({ id }) => id));
  const children = Map.groupBy(delegations, ({ parentId }) =>
    parentId !== undefined && ids.has(parentId) ? parentId : undefined,
  );
  const below = (parent: string | undefined, depth: number): Branch[] =>
    (children.get(parent) ?? []).flatMap((delegation) => [
      { delegation, depth },
      ...below(delegation.id, depth + 1),
    ]);
  return below(undefined, 0);
}
