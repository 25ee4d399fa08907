import { join } from 'node:path';
import type { Page } from 'playwright';
import type { SessionView } from '../../src-main/api/views.ts';
import { launchApp, type LaunchedApp } from '../../tests/support/desktop.ts';
import { until } from '../../tests/support/until.ts';
import { quantile } from '../measure.ts';
import { inTurns } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const EVENTS = 50_000;
const STREAMS = 20;
const PIXELS_A_FRAME = 120;
const PATIENCE = { timeout: 120_000, interval: 50 };
const TRANSCRIPT = 'section[aria-label="Transcript"]';

// What the functions that run in the page use of it. The DOM's own types clash with Node's streams.
interface View {
  readonly innerText: string;
  scrollBy(x: number, y: number): void;
}
declare const document: { querySelector(selector: string): View | null };
declare const location: { hash: string };
declare const requestAnimationFrame: (callback: (now: number) => void) => void;

/** In milliseconds. */
interface Reading {
  readonly opening: number;
  readonly frame: number;
}

export const transcript: Scenario = {
  title: `A transcript of ${EVENTS} events in the window, while ${STREAMS} sessions stream`,
  async run({ rounds, seconds }) {
    const command = [process.execPath, join(import.meta.dirname, '../programs/talking-agent.ts')];
    await using app = await launchApp({
      agents: [{ name: 'talker', command, approval: 'full', maxSessions: STREAMS + 2 }],
    });
    const { page } = app;
    const start = (prompt: string): Promise<SessionView> =>
      app.api('/sessions', { agent: 'talker', prompt, mode: 'session' });

    const { id } = await start(String(EVENTS / 10));
    await open(page, id, EVENTS / 10);
    const before = await heapMebibytes(page);
    await app.api(`/sessions/${id}/prompt`, { prompt: String(EVENTS - EVENTS / 10) });
    await open(page, id, EVENTS);
    const after = await heapMebibytes(page);

    const short = await start(String(EVENTS / 10));
    await open(page, short.id, EVENTS / 10);

    for (let count = 0; count < STREAMS; count++) await streaming(app, await start('stream'));
    const read = async (session: string, events: number): Promise<Reading> => {
      await page.getByRole('link', { name: 'Keys' }).click();
      await page.locator(TRANSCRIPT).waitFor({ state: 'detached' });
      const opening = await open(page, session, events);
      await page.locator(TRANSCRIPT).press('PageUp');
      return { opening, frame: quantile(await scrollUp(page, seconds), 0.95) };
    };
    const { long, tenth } = await inTurns(rounds, {
      long: () => read(id, EVENTS),
      tenth: () => read(short.id, EVENTS / 10),
    });
    const { items } = await app.api<{ items: SessionView[] }>('/sessions');
    if (items.filter(({ state }) => state === 'running').length !== STREAMS)
      throw new Error('not every session kept streaming');

    const rowOf = (what: string, figure: keyof Reading, plus: number): Row => ({
      work: `A transcript of ${EVENTS} events: ${what}`,
      unit: 'ms',
      figures: long.map((reading) => reading[figure]),
      against: 'A tenth',
      baseline: tenth.map((reading) => reading[figure]),
      goal: { plus },
    });
    return [
      rowOf('opening', 'opening', 300),
      rowOf('95th percentile frame', 'frame', 50),
      {
        work: `A transcript of ${EVENTS} events: the page's heap`,
        unit: 'MiB',
        figures: [after],
        against: 'A tenth',
        baseline: [before],
      },
    ];
  },
};

async function streaming(app: LaunchedApp, { id }: SessionView): Promise<void> {
  const path = `/sessions/${id}/transcript?after=3&limit=1`;
  await until(async () => (await app.api<{ items: unknown[] }>(path)).items[0], PATIENCE);
}

/** The milliseconds until a frame shows the event. */
function open(page: Page, id: string, event: number): Promise<number> {
  return page.evaluate(
    async ({ route, text, selector, patience }) => {
      const began = performance.now();
      location.hash = route;
      while (!document.querySelector(selector)?.innerText.includes(text)) {
        if (performance.now() - began > patience) throw new Error(`${text} never showed`);
        await new Promise(requestAnimationFrame);
      }
      await new Promise(requestAnimationFrame);
      return performance.now() - began;
    },
    {
      route: `#/sessions/${id}`,
      text: `Event ${event}.`,
      selector: TRANSCRIPT,
      patience: PATIENCE.timeout,
    },
  );
}

/** The length of each frame, in milliseconds. */
function scrollUp(page: Page, seconds: number): Promise<number[]> {
  return page.locator(TRANSCRIPT).evaluate(
    async (view: View, { length, pixels }) => {
      const frames: number[] = [];
      const shown = view.innerText;
      const began = await new Promise<number>(requestAnimationFrame);
      for (let last = began; last - began < length;) {
        view.scrollBy(0, -pixels);
        const now = await new Promise<number>(requestAnimationFrame);
        frames.push(now - last);
        last = now;
      }
      if (view.innerText === shown) throw new Error('the transcript did not scroll');
      return frames;
    },
    { length: seconds * 1000, pixels: PIXELS_A_FRAME },
  );
}

async function heapMebibytes(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return usedSize / 2 ** 20;
}
