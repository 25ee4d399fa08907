import { expect, it } from 'vitest';
import { puppet } from '../client/joined.ts';
import { expectText, screenOf } from './screen.ts';
import { sharedApp } from './shared-app.ts';

const { app } = sharedApp({ 'empty.txt': '' }, {});
const { link, button, region, open, expectState } = screenOf(() => app.page);

it('a dial-in worker is paused, stepped and resumed from the window and the tray', async () => {
  const name = 'deployer';
  const { key, url } = await app.api<{ key: string; url: string }>('/keys', {
    name,
    type: 'worker',
  });
  const worker = await puppet({ key, url, name, extensions: ['checkpoint', 'progress'] });
  await app.api('/delegations', { target: { name }, prompt: 'Deploy version 2' });
  const task = await worker.next();
  await task.checkpoint('Build the image');
  task.progress('Built 14 layers.');
  await open('Sessions');
  await link('Sessions', /Deploy version 2/).click();
  await button('Pause').click();
  await expectState('Pausing');

  const upload = task.checkpoint('Upload the image');
  await expectState('Paused');
  await expectText(region('Held call'), 'Upload the image');
  await expect.poll(app.tray.icon).toBe('tray-paused');
  await button('Step').click();
  await upload;

  const traffic = task.checkpoint('Switch the traffic');
  await app.tray.choose('deployer (paused)', 'Step');
  await traffic;
  const cleanUp = task.checkpoint('Remove version 1');
  await app.tray.choose('deployer (paused)', 'Resume');
  await cleanUp;
  task.finish('Version 2 is live.');
  await expectState('Completed');
});
