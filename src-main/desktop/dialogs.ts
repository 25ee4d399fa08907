import { dialog, type MessageBoxOptions } from 'electron';
import { messageOf } from '../base/refusal.ts';

const NUDGE_MS = 100;

/** Tells the person, and the terminal if there is one. */
export async function reportFailure(what: string, error: unknown): Promise<void> {
  const detail = messageOf(error);
  console.error(`${what}: ${detail}`);
  await ask({ type: 'error', title: what, message: what, detail });
}

export async function confirmQuit(liveWork: number): Promise<boolean> {
  const buttons = ['Keep running', 'Stop the work and quit'];
  const response = await ask({
    type: 'warning',
    title: 'Quit Flotilla?',
    message: `${liveWork === 1 ? '1 delegation is' : `${liveWork} delegations are`} not finished`,
    detail: 'Quitting ends that work and stops your local agents. Files that they wrote are kept.',
    buttons,
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

export async function confirmCancelAll(): Promise<boolean> {
  const response = await ask({
    type: 'warning',
    title: 'Cancel all work?',
    message: 'Cancel all work?',
    detail: 'Every session ends, and every delegation is cancelled. Files and worktrees are kept.',
    buttons: ['Keep working', 'Cancel all'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

/** Resolves to the index of the button that was pressed. */
async function ask(options: MessageBoxOptions): Promise<number> {
  // On Linux the answer is not delivered until something else wakes the event loop.
  using _nudge = setInterval(() => undefined, NUDGE_MS);
  return (await dialog.showMessageBox(options)).response;
}
