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
export type ScreenName = (typeof SCREEN_ORDER)[number];

const followHash = createSubscriber((update) => on(window, 'hashchange', update));

/** Where the window is. Reactive. */
export function currentRoute(): { screen: ScreenName; id?: string } {
  followHash();
  const [, name, id] = location.hash.split('/');
  return { screen: SCREEN_ORDER.find((screen) => screen === name) ?? 'lobby', id };
}

export function hrefOf(screen: ScreenName, id?: string): string {
  return id ? `#/${screen}/${id}` : `#/${screen}`;
}

export function goTo(screen: ScreenName, id?: string): void {
  location.hash = hrefOf(screen, id);
}
