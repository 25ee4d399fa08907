import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { WiredTrigger, WiredWorkflow } from '../../src-main/api/wiring.ts';
import { excerpt } from '../../src-main/base/truncate.ts';
import { layOut, NODE_WIDTH } from '../../src-renderer/rituals/graph/layout.ts';
import { readablePrompt } from '../../src-renderer/rituals/inputs.ts';
import { circuitsOf, narrowed, rowsOf } from '../../src-renderer/rituals/wiring/rows.ts';

describe('the layout of a run', () => {
  /** Each node needs some of those before it, and they are then given in reverse. */
  const graphs = fc
    .array(fc.tuple(fc.array(fc.nat(), { maxLength: 3 }), fc.integer({ min: 50, max: 150 })))
    .map((nodes) =>
      nodes
        .map(([picks, height], at) => ({
          id: `n${at}`,
          height,
          needs: at === 0 ? [] : picks.map((pick) => `n${pick % at}`),
        }))
        .reverse(),
    );

  it('puts each node after its needs, inside the bounds, and clear of other nodes and lanes', async () => {
    await fc.assert(
      fc.property(graphs, (graph) => {
        const { nodes, edges, width, height } = layOut(graph);
        const lanes = edges.flatMap(({ path }) =>
          [...path.matchAll(/([\d.]+) ([\d.]+)H/g)].map(([, x, y]) => ({ x: +x!, y: +y! })),
        );
        expect(nodes).toHaveLength(graph.length);
        for (const { node, x, y } of nodes) {
          const needed = nodes.filter((other) => node.needs.includes(other.node.id));
          expect(needed.filter((other) => other.x + NODE_WIDTH >= x)).toEqual([]);
          expect(x + NODE_WIDTH).toBeLessThanOrEqual(width);
          expect(y + node.height).toBeLessThanOrEqual(height + 0.001);
          const inside = [...nodes, ...lanes].filter(
            (other) => other.x === x && other.y >= y && other.y <= y + node.height,
          );
          expect(inside).toHaveLength(1);
        }
      }),
      { seed: 5 },
    );
  });

  it('centres a step between the two that it joins', () => {
    const node = (id: string, ...needs: string[]) => ({ id, needs, height: 50 });
    const [a, b, join] = layOut([node('a'), node('b'), node('join', 'a', 'b')]).nodes;
    expect(join!.y).toBe((a!.y + b!.y) / 2);
  });
});

describe('the rows of the wiring', () => {
  const reach = (target: string) => ({ target, agents: [`local/${target}`] });
  const trigger = (name: string, job: object) => ({ name, ...job }) as WiredTrigger;
  const circuits = circuitsOf({
    workflows: [
      { name: 'review', reaches: ['a', 'b', 'c'].map(reach) } as unknown as WiredWorkflow,
    ],
    triggers: [
      trigger('nightly', { reach: reach('scout') }),
      trigger('push', { workflow: 'review' }),
      trigger('weekly', { reach: reach('scout') }),
      trigger('stray', { workflow: 'gone' }),
    ],
  });
  const found = (search: string) =>
    narrowed(circuits, search).map(({ triggers }) => triggers.map(({ name }) => name));

  it('gathers triggers by where they lead, and keeps one that leads nowhere', () => {
    expect(found('')).toEqual([['push'], ['stray'], ['nightly', 'weekly']]);
    expect(circuits[1]!.workflow).toEqual({ name: 'gone', entry: undefined });
    expect(rowsOf(circuits).map(({ index }) => index)).toEqual([0, 1, 2, 0, 0, 1]);
  });

  it('finds a whole circuit by its agent, and one trigger by its name', () => {
    expect(found(' Scout')).toEqual([['nightly', 'weekly']]);
    expect(found('week')).toEqual([['weekly']]);
  });
});

describe("a workflow's inputs", () => {
  const FLOW = 'local/workflow:flow';

  it('read as pairs, and any other prompt as it is', () => {
    const json = JSON.stringify({ task: 'Fix "it"', files: ['a', 'b'] });
    expect(readablePrompt(FLOW, json)).toBe('task: Fix "it" · files: a, b');
    expect(readablePrompt(FLOW, '{}')).toBe('Run with no inputs');
    expect(readablePrompt(FLOW, '{braces} as text…')).toBe('{braces} as text…');
    expect(readablePrompt('local/coder', json)).toBe(json);
  });

  it('read the same way wherever an excerpt cuts them', () => {
    for (let length = 90; length < 170; length++) {
      const json = JSON.stringify({
        task: 'x'.repeat(length),
        files: ['a"b', 'c'],
        more: 'y'.repeat(60),
      });
      const shown = readablePrompt(FLOW, excerpt(json));
      const whole = readablePrompt(FLOW, json);
      expect(shown).toBe(`${whole.slice(0, shown.length - 1)}…`);
      expect(shown.length).toBeGreaterThan(120);
    }
  });
});
