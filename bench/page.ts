import type { Page } from 'playwright';

export const TRANSCRIPT = 'section[aria-label="Transcript"]';
const PATIENCE_MS = 120_000;

// What the functions that run in the page use of it. The DOM's own types clash with Node's streams.
interface View {
  readonly innerText: string;
  scrollBy(x: number, y: number): void;
}
declare const document: { querySelector(selector: string): View | null };
declare const location: { hash: string };
declare const requestAnimationFrame: (callback: (now: number) => void) => void;

export interface Sight {
  readonly text: string;
  /** Where to go first. */
  readonly route?: string;
  /** A selector. The default is the whole page. */
  readonly within?: string;
  /** The element that `within` selects now does not count, but one that takes its place does. */
  readonly anew?: boolean;
}

/** The milliseconds until a frame has shown the text. Playwright's own waits look too seldom. */
export function untilShown(page: Page, sight: Sight): Promise<number> {
  return page.evaluate(
    async ({ text, route, within = 'body', anew, patience }) => {
      const began = performance.now();
      const stale = anew && document.querySelector(within);
      if (route !== undefined) location.hash = `#/${route}`;
      for (let shown = false; !shown;) {
        if (performance.now() - began > patience) throw new Error(`${text} never showed`);
        await new Promise(requestAnimationFrame);
        const view = document.querySelector(within);
        shown = view !== stale && view?.innerText.includes(text) === true;
      }
      // The frame that has it is drawn only after its callbacks.
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - began;
    },
    { ...sight, patience: PATIENCE_MS },
  );
}

/** Scrolls up by so many pixels a frame. Gives the length of each frame, in milliseconds. */
export function scrollUp(
  page: Page,
  selector: string,
  pace: { pixels: number; seconds: number },
): Promise<number[]> {
  return page.locator(selector).evaluate(async (view: View, { pixels, seconds }) => {
    const frames: number[] = [];
    const shown = view.innerText;
    const began = await new Promise<number>(requestAnimationFrame);
    for (let last = began; last - began < seconds * 1000;) {
      view.scrollBy(0, -pixels);
      const now = await new Promise<number>(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    if (view.innerText === shown) throw new Error('it did not scroll');
    return frames;
  }, pace);
}

export async function heapMebibytes(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return usedSize / 2 ** 20;
}
