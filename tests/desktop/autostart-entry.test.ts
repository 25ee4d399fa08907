import { expect, test } from 'vitest';
import { autostartEntry } from '../../src-main/desktop/autostart-entry.ts';

test('an odd path stays one argument on one line', () => {
  expect(autostartEntry(['/my apps/$x', '100%\n"\\']).split('\n')).toContain(
    String.raw`Exec="/my apps/\\$x" "100%%\n\\"\\\\"`,
  );
});
