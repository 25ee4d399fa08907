export interface Branch<Item> {
  readonly item: Item;
  readonly depth: number;
}

/** Each item followed by its descendants. One whose parent is not among them stands as a root. */
export function inTreeOrder<Item extends { readonly id: string }>(
  items: readonly Item[],
  parentOf: (item: Item) => string | undefined,
): Branch<Item>[] {
  const ids = new Set<string | undefined>(items.map(({ id }) => id));
  const children = Map.groupBy(items, (item) =>
    ids.has(parentOf(item)) ? parentOf(item) : undefined,
  );
  const below = (parent: string | undefined, depth: number): Branch<Item>[] =>
    (children.get(parent) ?? []).flatMap((item) => [{ item, depth }, ...below(item.id, depth + 1)]);
  return below(undefined, 0);
}

/** The branch at `index` and all that hangs from it. */
export function subtreeAt<Item>(branches: readonly Branch<Item>[], index: number): Branch<Item>[] {
  const top = branches[index];
  if (!top) return [];
  const end = branches.findIndex(({ depth }, at) => at > index && depth <= top.depth);
  return branches.slice(index, end === -1 ? undefined : end);
}
