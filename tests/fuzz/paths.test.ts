import { existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isInside } from '../../src-main/gate/paths.ts';
import { realPathOf } from '../../src-main/sessions/real-path.ts';
import { temporaryFolder } from '../support/folder.ts';
import { effort } from './effort.ts';

const NAMES = ['a', 'b', 'l1', 'l2', 'l3', '..', '.', '..a', 'work', 'new'];
const MOST_NAMES = 4;
const way = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: MOST_NAMES });

/** A working folder so deep that no way through the three links climbs out of the temporary one. */
async function layOut() {
  const above = join(await temporaryFolder(), ...Array<string>(4 * MOST_NAMES).fill('d'));
  const work = join(above, 'work');
  for (const folder of ['work/a/b', 'work/..a', 'a', 'work2']) {
    mkdirSync(join(above, folder), { recursive: true });
  }
  return { above, work };
}

test('a path is judged to lead where the system then writes', async () => {
  const { work } = await layOut();
  const target = fc.tuple(fc.constantFrom('', `${work}/`), way);
  let written = 0;
  await fc.assert(
    fc.property(fc.tuple(target, target, target), way, (targets, names) => {
      for (const [index, link] of ['l1', 'l2', 'a/l3'].entries()) {
        const [start, to] = targets[index]!;
        rmSync(join(work, link), { force: true });
        symlinkSync(start + to.join(sep), join(work, link));
      }
      const path = names.join(sep);
      const judged = realPathOf(work, path);
      try {
        writeFileSync(work + sep + path, '');
      } catch {
        return;
      }
      const real = realpathSync.native(work + sep + path);
      rmSync(real);
      written++;
      expect(judged).toBe(real);
      expect(isInside(work, judged)).toBe(real.startsWith(work + sep));
    }),
    effort(300),
  );
  expect(written).toBeGreaterThan(10);
});

test('a link that leads through itself, and a padded path, are not taken to stay inside', async () => {
  const { above, work } = await layOut();
  symlinkSync('loop/loop', join(work, 'loop'));
  symlinkSync(above, join(work, 'out'));
  const padded = `out/${'./'.repeat(2040)}a`;
  expect(existsSync(join(work, padded))).toBe(true);
  for (const path of ['loop', padded, `out/${'./'.repeat(3000)}a`]) {
    expect(isInside(work, realPathOf(work, path))).toBe(false);
  }
});
