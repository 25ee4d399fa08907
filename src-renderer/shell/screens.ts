import KeyRound from '@lucide/svelte/icons/key-round';
import MessagesSquare from '@lucide/svelte/icons/messages-square';
import Radar from '@lucide/svelte/icons/radar';
import type { Component } from 'svelte';
import type { Screen } from '../data/route.ts';
import Keys from '../keys/Keys.svelte';
import Lobby from '../lobby/Lobby.svelte';
import Sessions from '../sessions/Sessions.svelte';

export const SCREENS: Record<Screen, { title: string; icon: Component; component: Component }> = {
  lobby: { title: 'Lobby', icon: Radar, component: Lobby },
  sessions: { title: 'Sessions', icon: MessagesSquare, component: Sessions },
  keys: { title: 'Keys', icon: KeyRound, component: Keys },
};
