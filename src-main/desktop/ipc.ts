import { ipcMain, type MessagePortMain } from 'electron';
import type { HostedFleet } from './hosted-fleet.ts';
import { PAGE_ORIGIN } from './page.ts';

const CONNECT = 'flotilla:connect';

/** Serves the API to our own page. Its calls wait in the port until the fleet has started. */
export function acceptPageConnections(started: Promise<HostedFleet | undefined>): void {
  ipcMain.on(CONNECT, ({ sender, senderFrame, ports: [port] }) => {
    const isOurPage = senderFrame === sender.mainFrame && senderFrame.origin === PAGE_ORIGIN;
    if (isOurPage && port) void serve(port, started);
  });
}

async function serve(
  port: MessagePortMain,
  started: Promise<HostedFleet | undefined>,
): Promise<void> {
  const fleet = await started;
  if (!fleet) return;
  const { RPCHandler } = await import('@orpc/server/message-port');
  new RPCHandler(fleet.api).upgrade(port, { context: { caller: { kind: 'operator' } } });
  port.start();
}
