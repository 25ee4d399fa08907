import type { Page } from 'playwright';
import type { SessionView } from '../../src-main/api/views.ts';
import { launchApp, type LaunchedApp } from '../../tests/support/desktop.ts';
import { until } from '../../tests/support/until.ts';
import { programCommand } from '../entries.ts';
import { quantile } from '../measure.ts';
import { heapMebibytes, scrollUp, TRANSCRIPT, untilShown } from '../page.ts';
import { inTurns } from '../rounds.ts';
import type { Row, Scenario } from './scenario.ts';

const EVENTS = 50_000;
const STREAMS = 20;
const PIXELS_A_FRAME = 120;
const PATIENCE = { timeout: 120_000, interval: 50 };

/** In milliseconds. */
interface Reading {
  readonly opening: number;
  readonly frame: number;
}

export const transcript: Scenario = {
  title: `A transcript of ${EVENTS} events in the window, while ${STREAMS} sessions stream`,
  async run({ rounds, seconds }) {
    const command = programCommand('talking-agent');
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
      const frames = await scrollUp(page, TRANSCRIPT, { pixels: PIXELS_A_FRAME, seconds });
      return { opening, frame: quantile(frames, 0.95) };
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
  return untilShown(page, { route: `sessions/${id}`, text: `Event ${event}.`, within: TRANSCRIPT });
}
