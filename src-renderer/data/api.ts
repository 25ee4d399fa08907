import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import type { DesktopClient } from '../../src-main/api/desktop.ts';
import type { ApiClient } from '../../src-main/api/index.ts';

function connect(): ApiClient & DesktopClient {
  const { port1, port2 } = new MessageChannel();
  // The preload passes the far end on to the main process.
  window.postMessage('flotilla:connect', '*', [port2]);
  port1.start();
  return createORPCClient(new RPCLink({ port: port1 }));
}

export const api = connect();

type ItemOf<List extends () => Promise<{ items: readonly unknown[] }>> = Awaited<
  ReturnType<List>
>['items'][number];

export type AgentItem = ItemOf<ApiClient['agents']['list']>;
export type Breakpoint = ItemOf<ApiClient['breakpoints']['list']>;
export type Grant = ItemOf<ApiClient['grants']['list']>;
export type ThreadChanges = Awaited<ReturnType<ApiClient['threads']['changes']>>;
export type KeyEntry = ItemOf<ApiClient['keys']['list']>;
export type IssuedKey = Awaited<ReturnType<ApiClient['keys']['create']>>;
export type PresetItem = ItemOf<ApiClient['presets']['list']>;
export type Finding = ItemOf<ApiClient['presets']['discover']>;
export type Trial = Awaited<ReturnType<ApiClient['presets']['test']>>;
export type Secret = ItemOf<ApiClient['secrets']['list']>;
