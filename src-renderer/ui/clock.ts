import { createSubscriber } from 'svelte/reactivity';

const TICK_MS = 1000;

const followClock = createSubscriber((update) => {
  const timer = setInterval(update, TICK_MS);
  return () => {
    clearInterval(timer);
  };
});

/** Reactive, to the second. */
export function now(): number {
  followClock();
  return Date.now();
}
