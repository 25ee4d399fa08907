import { expect, it } from 'vitest';
import type { DelegationRecord } from '../../src-main/api/views.ts';
import { inTreeOrder } from '../../src-renderer/lobby/trees.ts';

it('puts each delegation below its parent, and an orphan at the top level', () => {
  const parents = { a: undefined, b: undefined, a1: 'a', orphan: 'ended', a1x: 'a1', a2: 'a' };
  const records = Object.entries(parents).map(([id, parentId]) => ({ id, parentId }));
  const outline = inTreeOrder(records as DelegationRecord[]).map(
    ({ delegation, depth }) => '-'.repeat(depth) + delegation.id,
  );
  expect(outline).toEqual(['a', '-a1', '--a1x', '-a2', 'b', 'orphan']);
});
