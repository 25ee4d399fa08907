import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, newLife, type Input } from '../../src-main/sessions/machine.ts';
import { MODES } from '../../src-main/sessions/view.ts';

const input = fc.constantFrom<Input[]>(
  { type: 'turn', prompt: 'work' },
  { type: 'ready', restorable: true },
  { type: 'ready', restorable: false },
  { type: 'answered', report: { status: 'completed' } },
  { type: 'answered', report: { status: 'failed', error: 'no' } },
  { type: 'lost', cause: 'crashed', crashed: true },
  { type: 'lost', cause: 'not JSON', crashed: false },
  { type: 'end', state: 'cancelled', report: { status: 'cancelled' } },
  { type: 'end', state: 'interrupted', report: { status: 'cancelled' } },
  { type: 'gone' },
);

test('each turn gets one report, nothing starts after a stop, and a final state has no exit', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(...MODES),
      fc.array(input, { maxLength: 40, size: 'max' }),
      (mode, inputs) => {
        let life = newLife(mode, { tries: 2, backoffSecs: [1] });
        let unreported = 0;
        let stopped = false;
        const closing: Input[] = [
          { type: 'end', state: 'cancelled', report: { status: 'cancelled' } },
          { type: 'gone' },
        ];
        for (const next of [...inputs, ...closing]) {
          // The router gives an open session one turn at a time.
          if (next.type === 'turn' && (life.inTurn || life.end)) continue;
          if (next.type === 'turn') unreported++;
          const [after, ...effects] = advance(life, next);
          if (life.end) expect(after.end).toBe(life.end);
          if (life.phase === 'ended') expect(after).toBe(life);
          if (after.phase === 'ended' && life.phase !== 'ended') expect(next.type).toBe('gone');
          for (const { type } of effects) {
            if (stopped) expect(type).toBe('report');
            if (type === 'report') unreported--;
            stopped ||= type === 'stop';
          }
          expect(unreported).toBe(after.inTurn ? 1 : 0);
          expect(after.restarts).toBeLessThanOrEqual(2);
          life = after;
        }
        expect(life.phase).toBe('ended');
      },
    ),
    { seed: 2, numRuns: 500 },
  );
});
