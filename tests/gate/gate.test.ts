import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { systemClock } from '../../src-main/base/clock.ts';
import type { Call, Hold } from '../../src-main/gate/call.ts';
import { Gate } from '../../src-main/gate/gate.ts';

const holdOf = (id: string, needsApproval: boolean) => ({
  delegation: 'turn',
  needsApproval,
  call: { id, kind: 'shell', title: id, paths: [], diffs: [] } satisfies Call,
});

function watchedGate() {
  const passed: Hold[] = [];
  const gate = new Gate(systemClock, {
    clears: () => true,
    passed: (hold) => passed.push(hold),
    changed: () => undefined,
  });
  return { gate, passed };
}

const action = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ type: fc.constant('ask' as const), needsApproval: fc.boolean() }),
  },
  {
    weight: 5,
    arbitrary: fc.record({ type: fc.constantFrom('pause', 'step', 'resume', 'clear') }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ type: fc.constantFrom('approve', 'deny', 'withdraw'), pick: fc.nat(3) }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('seal' as const) }) },
);

test('no call passes unapproved, sealed, or paused without a step of its own', async () => {
  await fc.assert(
    fc.property(fc.array(action, { maxLength: 60, size: 'max' }), async (actions) => {
      const { gate, passed } = watchedGate();
      const verdicts = new Map<string, Promise<{ decision: string }>>();
      const barred = new Set<string>();
      let allowance = Infinity;
      let sealed = false;

      for (const [index, next] of actions.entries()) {
        const before = passed.length;
        const picked = 'pick' in next ? gate.holds[next.pick] : undefined;
        if (next.type === 'ask') {
          const id = String(index);
          if (next.needsApproval) barred.add(id);
          verdicts.set(id, gate.ask(holdOf(id, next.needsApproval)));
        } else if (!('pick' in next)) {
          allowance = { pause: 0, step: 1, resume: Infinity, clear: allowance, seal: allowance }[
            next.type
          ];
          sealed ||= next.type === 'seal';
          gate[next.type]();
        } else if (picked && next.type === 'approve') {
          barred.delete(picked.call.id);
          gate.approve(picked.id);
        } else if (picked) {
          barred.add(picked.call.id);
          if (next.type === 'deny') gate.deny(picked.id, 'no');
          else gate.withdraw(picked.call.id);
        }

        const fresh = passed.slice(before);
        allowance -= fresh.length;
        expect(allowance).toBeGreaterThanOrEqual(0);
        expect(fresh.filter(({ call }) => sealed || barred.has(call.id))).toEqual([]);
        if (!gate.paused) expect(gate.holds.filter((hold) => !hold.needsApproval)).toEqual([]);
      }

      gate.seal();
      for (const [id, verdict] of verdicts) {
        const times = passed.filter(({ call }) => call.id === id).length;
        expect(times).toBe((await verdict).decision === 'allow' ? 1 : 0);
      }
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a call that is announced twice has one hold, and takes one step', async () => {
  const { gate, passed } = watchedGate();
  gate.pause();
  const verdicts = [gate.ask(holdOf('a', false)), gate.ask(holdOf('a', false))];
  expect(gate.holds).toHaveLength(1);
  gate.step();
  expect(await Promise.all(verdicts)).toEqual([{ decision: 'allow' }, { decision: 'allow' }]);
  expect(passed).toHaveLength(1);
});

test('the step meant for a denied call does not pass to the next', () => {
  const { gate, passed } = watchedGate();
  gate.pause();
  void gate.ask(holdOf('asks', true));
  void gate.ask(holdOf('behind', false));
  gate.step();
  gate.deny(gate.holds[0]?.id ?? '', 'no');
  expect(passed).toEqual([]);
  expect(gate.holds.map(({ call }) => call.id)).toEqual(['behind']);
});
