export const NODE_WIDTH = 150;
const COLUMN_GAP = 28;
const ROW_GAP = 12;
/** How far below a node's top its edges meet it. */
const PORT = 25;

export interface Sized {
  readonly id: string;
  readonly needs: readonly string[];
  readonly height: number;
}

export interface Layout<Node> {
  readonly nodes: readonly { readonly node: Node; readonly x: number; readonly y: number }[];
  readonly edges: readonly { readonly from: string; readonly to: string; readonly path: string }[];
  readonly width: number;
  readonly height: number;
}

const leftOf = (column: number): number => column * (NODE_WIDTH + COLUMN_GAP);

/**
 * Lays out a graph without cycles from left to right, each node just after the last that it needs.
 * An edge gets a lane of its own through each column that it skips, so it never crosses a node.
 */
export function layOut<Node extends Sized>(graph: readonly Node[]): Layout<Node> {
  const columnOf = columnsOf(graph);
  const columns = Math.max(0, ...graph.map(({ id }) => columnOf(id) + 1));
  /** For each column, the height at which each node's edges leave it. */
  const ports: Map<string, number>[] = [];
  const nodes: { node: Node; x: number; y: number }[] = [];
  let height = 0;

  for (let column = 0; column < columns; column++) {
    const before = ports[column - 1] ?? new Map<string, number>();
    const neededLater = new Set(graph.flatMap((n) => (columnOf(n.id) > column ? n.needs : [])));
    const slots: { id: string; wanted: number; node?: Node }[] = [
      ...graph
        .filter(({ id }) => columnOf(id) === column)
        .map((node) => ({
          id: node.id,
          node,
          wanted: mean(node.needs.map((id) => before.get(id))),
        })),
      ...[...before].filter(([id]) => neededLater.has(id)).map(([id, wanted]) => ({ id, wanted })),
    ];
    const here = new Map<string, number>();
    let free = 0;
    for (const { id, node, wanted } of slots.sort((a, b) => a.wanted - b.wanted)) {
      const port = node ? PORT : 0;
      const y = Math.max(free, wanted - port);
      if (node) nodes.push({ node, x: leftOf(column), y });
      here.set(id, y + port);
      free = y + (node?.height ?? 0) + ROW_GAP;
    }
    ports.push(here);
    height = Math.max(height, free - ROW_GAP);
  }

  const pathOf = (from: string, to: string): string => {
    const [first, last] = [columnOf(from), columnOf(to)];
    let y = ports[first]?.get(from) ?? 0;
    let path = `M${leftOf(first) + NODE_WIDTH} ${y}`;
    for (let column = first + 1; column <= last; column++) {
      const [x, next] = [leftOf(column), ports[column]?.get(column === last ? to : from) ?? 0];
      path += `C${x - COLUMN_GAP / 2} ${y} ${x - COLUMN_GAP / 2} ${next} ${x} ${next}`;
      if (column < last) path += `H${x + NODE_WIDTH}`;
      y = next;
    }
    return path;
  };
  const edges = graph.flatMap(({ id: to, needs }) =>
    [...new Set(needs)].map((from) => ({ from, to, path: pathOf(from, to) })),
  );
  return { nodes, edges, width: Math.max(0, leftOf(columns) - COLUMN_GAP), height };
}

function columnsOf(graph: readonly Sized[]): (id: string) => number {
  const needsOf = new Map(graph.map(({ id, needs }) => [id, needs]));
  const known = new Map<string, number>();
  return function columnOf(id: string): number {
    const column = known.get(id) ?? Math.max(-1, ...(needsOf.get(id) ?? []).map(columnOf)) + 1;
    known.set(id, column);
    return column;
  };
}

function mean(values: readonly (number | undefined)[]): number {
  return values.reduce((sum: number, value = 0) => sum + value / values.length, 0);
}
