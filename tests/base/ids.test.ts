import { expect, test, vi } from 'vitest';
import { newId } from '../../src-main/base/ids.ts';

test('ids keep their order when the clock is put back', () => {
  const first = newId();
  using _clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() - 3_600_000);
  expect(newId() > first).toBe(true);
});
