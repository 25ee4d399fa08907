import { expect, test } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { launchApp } from '../support/desktop.ts';
import { expectText, screenOf } from './screen.ts';

test('among fifty agents, the busy one leads the Lobby, and any is found by typing', async () => {
  const agents = Array.from({ length: 50 }, (_, n) => ({
    name: `coder-${n}`,
    command: scriptedAgentCommand,
    labels: { team: `t${n % 10}` },
  }));
  await using flotilla = await launchApp({ agents });
  const { page } = flotilla;
  const { button, dialog, expectAccessible } = screenOf(() => page);
  const rows = page.getByRole('list', { name: 'Agents' }).getByRole('listitem');
  const names = () => rows.locator('strong').allInnerTexts();
  await flotilla.api('/sessions', { agent: 'coder-42', prompt: 'think-until never' });
  await expectText(rows.first(), 'coder-42');

  await page.getByLabel('Filter the agents').fill('Team: T2');
  await expect.poll(names).toEqual([42, 2, 12, 22, 32].map((n) => `coder-${n}`));
  await expectAccessible();

  await button('Commands').click();
  await dialog().getByRole('combobox').fill('edit 37');
  await dialog().getByRole('option', { name: 'Edit coder-37' }).waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toContain('console/agents:coder-37.yaml');
  await flotilla.api('/cancel-all', {});
});
