import type { Activity, Hold, SessionView, Status } from '../api/views.ts';

/** More would run off a small screen; the window lists them all. */
const MAX_SESSIONS = 15;
const MAX_TITLE_CHARACTERS = 40;

export const ACTIVITY_LABELS: Record<Activity, string> = {
  idle: 'Idle',
  working: 'Working',
  paused: 'Paused',
  'needs-you': 'Needs you',
};

export type TrayAction =
  | { readonly do: 'open'; readonly route?: string }
  | { readonly do: 'pauseAll' | 'resumeAll' | 'quit' }
  | { readonly do: 'pause' | 'step' | 'resume' | 'cancel'; readonly session: string };

/** Plain data, so that two menus can be compared. */
export type TrayItem =
  | 'separator'
  | { readonly label: string; readonly action: TrayAction; readonly enabled?: boolean }
  | { readonly label: string; readonly submenu: readonly TrayItem[] };

export type TraySession = Pick<
  SessionView,
  'id' | 'agent' | 'title' | 'state' | 'live' | 'pauseRequested' | 'ending' | 'createdAt'
> & { readonly held: readonly Pick<Hold, 'needsApproval'>[] };

export function trayMenu(
  { pausedAll }: Pick<Status, 'pausedAll'>,
  sessions: readonly TraySession[],
): TrayItem[] {
  // Oldest first, so that a new session does not move the others from under the pointer.
  const live = sessions.filter(({ live }) => live).sort((a, b) => a.createdAt - b.createdAt);
  const rows = live.slice(0, MAX_SESSIONS).map(sessionItem);
  if (live.length > MAX_SESSIONS) {
    const label = `${live.length - MAX_SESSIONS} more…`;
    rows.push({ label, action: { do: 'open', route: '/sessions' } });
  }
  const anyPaused = live.some(({ pauseRequested }) => pauseRequested);
  const anyFree = live.some(({ pauseRequested }) => !pauseRequested);
  return [
    { label: 'Open Flotilla', action: { do: 'open' } },
    'separator',
    { label: 'Pause all', action: { do: 'pauseAll' }, enabled: !pausedAll || anyFree },
    { label: 'Resume all', action: { do: 'resumeAll' }, enabled: pausedAll || anyPaused },
    'separator',
    ...(rows.length > 0 ? [...rows, 'separator' as const] : []),
    { label: 'Quit', action: { do: 'quit' } },
  ];
}

function sessionItem(view: TraySession): TrayItem {
  const { id: session, pauseRequested, ending } = view;
  // Said even while paused, as neither Step nor Resume answers an approval.
  const state = view.held.some((hold) => hold.needsApproval) ? 'needs you' : view.state;
  return {
    label: asLabel(`${view.agent} (${ending ? 'ending' : state}): ${shorten(view.title)}`),
    submenu: [
      { label: 'Pause', action: { do: 'pause', session }, enabled: !ending && !pauseRequested },
      { label: 'Step', action: { do: 'step', session }, enabled: !ending && pauseRequested },
      { label: 'Resume', action: { do: 'resume', session }, enabled: !ending && pauseRequested },
      { label: 'Cancel', action: { do: 'cancel', session }, enabled: !ending },
      'separator',
      { label: 'Show', action: { do: 'open', route: `/sessions/${session}` } },
    ],
  };
}

function shorten(text: string): string {
  const characters = [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  if (characters.length <= MAX_TITLE_CHARACTERS) return text;
  return `${characters.slice(0, MAX_TITLE_CHARACTERS).join('')}…`;
}

/** In a menu, `&` would mark a shortcut, and control characters would break or reorder the line. */
function asLabel(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').replaceAll('&', '&&');
}
