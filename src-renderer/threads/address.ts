import { currentRoute, hrefOf } from '../data/route.ts';

const PREFIX = 'review:';

export function reviewHref(thread: string): string {
  return hrefOf('sessions', PREFIX + thread);
}

/** The thread whose review the window is at. Reactive. */
export function reviewedThread(): string | undefined {
  const { id } = currentRoute();
  return id?.startsWith(PREFIX) ? id.slice(PREFIX.length) : undefined;
}
