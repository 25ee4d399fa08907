import { AxeBuilder } from '@axe-core/playwright';
import type { Locator, Page } from 'playwright';
import { expect } from 'vitest';

/** Some texts wait for a dozen git commands, each slow on a loaded machine. */
const PATIENCE = { timeout: 55_000 };

export const expectText = (where: Locator, text: string) =>
  expect.poll(async () => (await where.allInnerTexts()).join('\n'), PATIENCE).toContain(text);

/** Playwright's own click would wait until the row takes the pointer again. A person's does not. */
export async function expectClickableWhileScrolling(scroller: Locator, row: Locator) {
  const whileListIgnoresPointer = await scroller.evaluate(
    async (element, target) => {
      while (!target.closest('[style*="pointer-events: none"]')) {
        element.scrollTop -= 1;
        await new Promise(requestAnimationFrame);
      }
      return getComputedStyle(target).pointerEvents;
    },
    await row.elementHandle(),
  );
  expect(whileListIgnoresPointer).toBe('auto');
}

/** Finds the parts of the window by role. The page is asked for late, as a hook may open it. */
export function screenOf(page: () => Page) {
  const link = (list: string, name: string | RegExp) =>
    page().getByRole('navigation', { name: list }).getByRole('link', { name });
  const button = (name: string, within: Page | Locator = page()) =>
    within.getByRole('button', { name, exact: true });
  const region = (name: string) => page().getByRole('region', { name, exact: true });

  return {
    link,
    button,
    region,
    dialog: () => page().getByRole('dialog'),
    open: (screen: string) => link('Screens', screen).click(),
    expectState: (state: string) =>
      expectText(page().getByRole('status', { name: 'State' }), state),
    openPane: async (name: string) => {
      if ((await button(name).getAttribute('aria-pressed')) !== 'true') await button(name).click();
      return region(name);
    },
    expectAccessible: async () => {
      for (const colorScheme of ['dark', 'light'] as const) {
        await page().emulateMedia({ colorScheme });
        // Electron cannot open the second page that axe otherwise works in.
        const { violations } = await new AxeBuilder({ page: page() }).setLegacyMode().analyze();
        const findings = violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        expect(findings).toEqual([]);
      }
    },
  };
}
