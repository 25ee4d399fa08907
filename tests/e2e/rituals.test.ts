import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { expectText, screenOf } from './screen.ts';
import { sharedApp } from './shared-app.ts';

const { app, project, inProject } = sharedApp({ 'greeting.txt': 'Helo' }, { builder: {} });
const { button, region, dialog, open, expectState, expectAccessible } = screenOf(() => app.page);

const NEVER_SOON = '0 2 29 2 *';
const step = (id: string, prompt: string, more: object = {}) => ({
  ...{ id, prompt, target: { name: 'builder' } },
  ...more,
});
const wires = () => app.page.getByRole('list', { name: 'Wires' });
const wire = (name: string | RegExp) => wires().getByRole('link', { name });
const node = (id: string) => region('Run').getByRole('listitem', { name: id, exact: true });
const runs = () => app.page.getByRole('list', { name: 'Runs' });

describe('a schedule', () => {
  it('is added from the empty Wiring, with its rule in words', async () => {
    await open('Wiring');
    await button('Add a schedule').click();
    const form = app.page.getByRole('form', { name: 'Entry' });
    const preview = form.getByRole('status', { name: 'When it runs' });
    const target = form.getByRole('group', { name: 'Target' });
    await form.getByRole('textbox', { name: 'Name', exact: true }).fill('nightly');
    await form.getByRole('textbox', { name: 'Schedule' }).fill('0 2');
    await expectText(preview, 'expected five or six cron fields');
    await form.getByRole('textbox', { name: 'Schedule' }).fill(NEVER_SOON);
    await expectText(preview, 'At 02:00');
    expect(await preview.getByRole('listitem').count()).toBe(5);

    await target.getByRole('button').click();
    await expect.poll(() => target.locator('option').first().getAttribute('value')).toBe('builder');
    await target.getByRole('combobox', { name: 'Name' }).fill('builder');
    const digest = 'say **Two** issues <img src=x>';
    await form
      .getByRole('textbox', { name: 'Prompt' })
      .fill(`think-until ${inProject('dawn')}\n${digest}`);
    await expectAccessible();
    await button('Save').click();
    await button('Run now: nightly').waitFor();
  });

  it('shows its work on the wire, and leaves a digest in the Inbox', async () => {
    await button('Run now: nightly').click();
    await open('Wiring');
    await wire('Edit schedule nightly, wired to builder, work in flight').waitFor();
    const animations = () => app.page.evaluate('document.getAnimations().length');
    expect(await animations()).toBeGreaterThan(0);
    await app.page.emulateMedia({ reducedMotion: 'reduce' });
    await expect.poll(animations).toBe(0);

    await wire(/^nightly/).press('Enter');
    await expectText(runs(), 'Running');
    await expectAccessible();
    writeFileSync(inProject('dawn'), '');
    await expectText(runs(), 'Completed');

    await open('Inbox');
    const result = region('Result');
    await expectText(result, 'Two issues <img src=x>');
    await expectText(result.getByRole('strong'), 'Two');
    await expectAccessible();
    expect(await app.api('/status')).toMatchObject({ activity: 'idle' });
    await button('Done').click();
    await expectText(app.page.getByRole('main'), 'Nothing waits for you.');
  });

  it('says that nobody matches its target, stops, and opens its form from the wire', async () => {
    const job = { target: { name: 'ghost' }, prompt: 'Boo', deliver: 'none', maxFailures: 1 };
    await app.api('/schedules', { name: 'stray', schedule: '* * * * * *', ...job });
    await open('Wiring');
    await expectText(wires(), 'No agent matches ghost.');
    await expectText(wire(/^stray/), 'Stopped');
    await wire(/^stray/).click();
    await expectText(runs(), 'No agent matches ghost.');
    await wire('Edit schedule stray').press('Enter');
    const rule = app.page.getByRole('textbox', { name: 'Schedule' });
    await expect.poll(() => rule.inputValue()).toBe('* * * * * *');

    await open('Inbox');
    await button('Leave it stopped').click();
    await expectText(app.page.getByRole('main'), 'Nothing waits for you.');
  });
});

describe('a workflow', () => {
  it('runs with its inputs, is drawn live, and redoes only what failed', async () => {
    await app.api('/workflows', {
      name: 'bump',
      inputs: [{ name: 'repos' }, { name: 'version', default: '2.0' }],
      steps: [
        step('edit', 'shell echo {{item}}@{{inputs.version}} >> edits', { each: 'repos' }),
        step('check', 'say fine', { needs: ['edit'], target: { name: 'checker' } }),
        step('report', 'say done', { needs: ['check'] }),
      ],
    });
    await open('Wiring');
    await wire(/^bump/).click();
    await button('Run bump').click();
    await dialog().getByRole('textbox', { name: 'repos' }).fill('api\nweb');
    await expectAccessible();
    await button('Run', dialog()).click();
    await expectText(node('edit'), '2 of 2');
    await expectText(node('check'), 'Failed');
    await expectText(node('report'), 'Skipped');
    await expectAccessible();

    await app.api('/agents', { name: 'checker', command: scriptedAgentCommand, cwd: project.root });
    await button('Retry').click();
    await expectText(region('Run'), '3 of 3 steps completed');
    const edits = readFileSync(inProject('edits'), 'utf8').trim().split('\n');
    expect(edits.sort()).toEqual(['api@2.0', 'web@2.0']);

    await node('edit').getByRole('link', { name: 'Item 2: Completed' }).click();
    await expectText(region('Session'), 'web@2.0');
  });

  it('starts paused, and goes one step at a time in its session', async () => {
    const steps = [step('first', 'say one'), step('second', 'say two', { needs: ['first'] })];
    await app.api('/workflows', { name: 'pair', steps });
    await open('Wiring');
    await wire(/^pair/).click();
    await button('Run pair').click();
    await dialog().getByRole('checkbox').check();
    await button('Run', dialog()).click();
    await expectState('Paused');
    await expectText(node('first'), 'Pending');
    await app.page.getByRole('button', { name: /^Step( over)?$/ }).click();
    await expectText(node('first'), 'Completed');
    await expectState('Paused');
    await expectText(node('second'), 'Pending');
    await expectAccessible();
    await button('Resume').click();
    await expectText(region('Run'), '2 of 2 steps completed');
  });
});

describe('the Console', () => {
  const form = () => app.page.getByRole('form', { name: 'Entry' });
  const field = (name: string, within = form()) => within.getByLabel(name, { exact: true });
  const group = (name: string, within = form()) => within.getByRole('group', { name, exact: true });

  async function add(kinds: string, noun: string) {
    await open('Console');
    await app.page.getByRole('link', { name: kinds }).click();
    await button(`New ${noun}`).click();
  }

  it("builds a workflow from a list of steps, whose work moves on its target's wire only", async () => {
    await app.api('/agents', {
      ...{ name: 'critic', command: scriptedAgentCommand, cwd: project.root },
      labels: { role: 'reviewer' },
    });
    await add('Workflows', 'workflow');
    await field('Name').fill('typed');
    for (const [index, id] of ['draft', 'review'].entries()) {
      await group('Steps')
        .getByRole('button', { name: /^Add.*Steps$/ })
        .click();
      const row = group(`Steps ${index + 1}`);
      await field('ID', row).fill(id);
      await field('Prompt', row).fill('hang');
    }
    await field('Name', group('Steps 1')).fill('critic');
    await button('Set role', group('Steps 2')).click();
    await group('Labels', group('Steps 2')).getByRole('combobox').last().fill('reviewer');
    await group('Needs', group('Steps 2')).getByRole('button').click();
    await field('Needs 1').fill('draft');
    await expectAccessible();
    await button('Save').click();

    await button('Run typed').click();
    await button('Run', dialog()).click();
    await expectText(node('draft'), 'Running');
    await wire('Edit workflow typed, wired to critic, work in flight').waitFor();
    await wire(/wired to role: reviewer$/).waitFor();
  });

  it("offers a channel only its source's fields, and wires it", async () => {
    await add('Channels', 'channel');
    await field('Name').fill('drop');
    await field('Source').selectOption('telegram');
    await field('Token').waitFor();
    await field('Source').selectOption('folder');
    await field('Watched folder').fill(inProject('drop'));
    expect(await field('Token').count()).toBe(0);
    await field('Workflow').selectOption('pair');
    await expectAccessible();
    await button('Save').click();
    await button('Test drop').waitFor();
    await open('Wiring');
    await wire('Edit channel drop, wired to pair').waitFor();
  });
});
