import Bot from '@lucide/svelte/icons/bot';
import Cable from '@lucide/svelte/icons/cable';
import HistoryIcon from '@lucide/svelte/icons/history';
import InboxIcon from '@lucide/svelte/icons/inbox';
import KeyRound from '@lucide/svelte/icons/key-round';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Radar from '@lucide/svelte/icons/radar';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import type { Component } from 'svelte';
import type { ScreenName } from '../data/route.ts';
import Lobby from '../lobby/Lobby.svelte';

interface Loaded {
  readonly default: Component;
}

interface Entry {
  readonly title: string;
  readonly icon: Component;
  /** The window opens on the Lobby. Any other screen's code is read when it is first shown. */
  readonly load: () => Loaded | Promise<Loaded>;
}

export const SCREENS: Record<ScreenName, Entry> = {
  lobby: { title: 'Lobby', icon: Radar, load: () => ({ default: Lobby }) },
  sessions: {
    title: 'Sessions',
    icon: MessagesSquare,
    load: () => import('../sessions/Sessions.svelte'),
  },
  inbox: { title: 'Inbox', icon: InboxIcon, load: () => import('../inbox/Inbox.svelte') },
  history: { title: 'History', icon: HistoryIcon, load: () => import('../history/History.svelte') },
  wiring: { title: 'Wiring', icon: Cable, load: () => import('../rituals/wiring/Wiring.svelte') },
  agents: { title: 'Agents', icon: Bot, load: () => import('../agents/Agents.svelte') },
  keys: { title: 'Keys', icon: KeyRound, load: () => import('../keys/Keys.svelte') },
  console: {
    title: 'Console',
    icon: SlidersHorizontal,
    load: () => import('../console/Console.svelte'),
  },
};
