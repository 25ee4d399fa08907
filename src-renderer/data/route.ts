import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';

export const SCREEN_ORDER = [
  'lobby',
  'sessions',
  'inbox',
  'history',
  'wiring',
  'agents',
  'keys',
  'console',
] as const;
export type Screen = (typeof SCREEN_ORDER)[number];

const followHash = createSubscriber((update) => on(window, 'hashchange', update));

/** Where the window is. Reactive. */
export function currentRoute(): { screen: Screen; id?: string } {
  followHash();
  const [, name, id] = location.hash.split('/');
  return { screen: SCREEN_ORDER.find((screen) => screen === name) ?? 'lobby', id };
}

export function hrefOf(screen: Screen, id?: string): string {
  return id ? `#/${screen}/${id}` : `#/${screen}`;
}

export function goTo(screen: Screen, id?: string): void {
  location.hash = hrefOf(screen, id);
}
