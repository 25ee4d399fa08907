import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { SessionView } from '../../src-main/api/views.ts';
import { launchApp } from '../support/desktop.ts';
import { expectText } from './screen.ts';

const TALKER = join(import.meta.dirname, '../../bench/programs/talking-agent.ts');

it('follows a long transcript to its end, and scrolls to its start and back without a gap', async () => {
  await using app = await launchApp({
    agents: [{ name: 'talker', command: [process.execPath, TALKER] }],
  });
  const [LAST, ROW_PIXELS] = [3200, 56];
  const { id } = await app.api<SessionView>('/sessions', { agent: 'talker', prompt: `${LAST}` });
  await app.page.evaluate((session) => (location.hash = `#/sessions/${session}`), id);
  const transcript = app.page.getByRole('region', { name: 'Transcript' });
  await expectText(transcript, `Event ${LAST}.`);
  await transcript.press('PageUp');

  /** The furthest that the rows leapt in one frame, and the tallest that the list was. */
  const travel = (pixels: number, goal: number) =>
    transcript.evaluate(
      async (view, { pixels, goal }) => {
        const shown = () =>
          [...view.textContent.matchAll(/Event (\d+)\./g)].map(([, number]) => Number(number));
        let [leap, height, [previous]] = [0, 0, shown()];
        while (!shown().includes(goal)) {
          view.scrollBy(0, pixels);
          await new Promise(requestAnimationFrame);
          const [first = previous] = shown();
          leap = Math.max(leap, Math.abs(first! - previous!));
          height = Math.max(height, view.scrollHeight);
          previous = first;
        }
        return { leap, height };
      },
      { pixels, goal },
    );
  for (const { leap, height } of [await travel(-2500, 2), await travel(2500, LAST)]) {
    expect(leap).toBeLessThan(150);
    expect(height).toBeLessThan(ROW_PIXELS * LAST * 0.85);
  }
}, 90_000);
