import Bot from '@lucide/svelte/icons/bot';
import Cable from '@lucide/svelte/icons/cable';
import HistoryIcon from '@lucide/svelte/icons/history';
import InboxIcon from '@lucide/svelte/icons/inbox';
import KeyRound from '@lucide/svelte/icons/key-round';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Radar from '@lucide/svelte/icons/radar';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import type { Component } from 'svelte';
import Agents from '../agents/Agents.svelte';
import Console from '../console/Console.svelte';
import type { Screen } from '../data/route.ts';
import History from '../history/History.svelte';
import Inbox from '../inbox/Inbox.svelte';
import Keys from '../keys/Keys.svelte';
import Lobby from '../lobby/Lobby.svelte';
import Wiring from '../rituals/wiring/Wiring.svelte';
import Sessions from '../sessions/Sessions.svelte';

export const SCREENS: Record<Screen, { title: string; icon: Component; component: Component }> = {
  lobby: { title: 'Lobby', icon: Radar, component: Lobby },
  sessions: { title: 'Sessions', icon: MessagesSquare, component: Sessions },
  inbox: { title: 'Inbox', icon: InboxIcon, component: Inbox },
  history: { title: 'History', icon: HistoryIcon, component: History },
  wiring: { title: 'Wiring', icon: Cable, component: Wiring },
  agents: { title: 'Agents', icon: Bot, component: Agents },
  keys: { title: 'Keys', icon: KeyRound, component: Keys },
  console: { title: 'Console', icon: SlidersHorizontal, component: Console },
};
