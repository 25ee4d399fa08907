import { ipcMain, type MessagePortMain } from 'electron';
import type { DesktopPort } from '../api/desktop.ts';
import type { Fleet } from '../api/fleet.ts';
import type { Caller } from '../api/index.ts';
import { isFromOurPage } from './page.ts';

const CONNECT = 'flotilla:connect';

/** Serves the API to our own page. Its calls wait in the port until the fleet has started. */
export function acceptPageConnections(started: Promise<Fleet | undefined>, app: DesktopPort): void {
  ipcMain.on(CONNECT, (event) => {
    const [port] = event.ports;
    if (isFromOurPage(event) && port) void serve(port, started, app);
  });
}

async function serve(
  port: MessagePortMain,
  started: Promise<Fleet | undefined>,
  app: DesktopPort,
): Promise<void> {
  const fleet = await started;
  if (!fleet) return;
  const { RPCHandler } = await import('@orpc/server/message-port');
  const { desktop } = await import('../api/desktop.ts');
  const handler = new RPCHandler<DesktopPort & { caller: Caller }>({ ...fleet.api, desktop });
  handler.upgrade(port, { context: { ...app, caller: { kind: 'operator' } } });
  port.start();
}
