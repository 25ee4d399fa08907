import { dialog } from 'electron';
import { messageOf } from '../base/refusal.ts';

/** Tells the person, and the terminal if there is one. */
export async function reportFailure(what: string, error: unknown): Promise<void> {
  const detail = messageOf(error);
  console.error(`${what}: ${detail}`);
  await dialog.showMessageBox({ type: 'error', title: what, message: what, detail });
}

export async function confirmQuit(liveWork: number): Promise<boolean> {
  const buttons = ['Keep running', 'Stop the work and quit'];
  const { response } = await dialog.showMessageBox({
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
