import { COMMANDS } from '../api/commands.ts';
import type { Activity, Hold, SessionView, Status } from '../api/views.ts';
import { headlineOf, type Asked } from './news.ts';
import { caption } from './caption.ts';

/** More would run off a small screen; the window lists them all. */
const MAX_SESSIONS = 15;
const MAX_INBOX_ITEMS = 5;

export const ACTIVITY_LABELS: Record<Activity, string> = {
  idle: 'Idle',
  working: 'Working',
  paused: 'Paused',
  'needs-you': 'Needs you',
};

type FleetCommand = 'pauseAll' | 'resumeAll' | 'cancelAll' | 'quit';

export type TrayAction =
  | { readonly do: 'open'; readonly route?: string }
  | { readonly do: FleetCommand }
  | { readonly do: 'pause' | 'step' | 'resume' | 'cancel'; readonly session: string };

/** Plain data, so that two menus can be compared. */
export type TrayItem =
  | 'separator'
  | { readonly label: string; readonly action: TrayAction; readonly enabled?: boolean }
  | { readonly label: string; readonly submenu: readonly TrayItem[] };

export type TraySession = Pick<
  SessionView,
  'id' | 'parent' | 'agent' | 'title' | 'state' | 'live' | 'pauseRequested' | 'ending' | 'createdAt'
> & { readonly held: readonly Pick<Hold, 'needsApproval'>[] };

export function trayMenu(
  { pausedAll }: Pick<Status, 'pausedAll'>,
  sessions: readonly TraySession[],
  inbox: readonly Asked[],
): TrayItem[] {
  // Oldest first, so that a new session does not move the others from under the pointer.
  const live = sessions.filter(({ live }) => live).sort((a, b) => a.createdAt - b.createdAt);
  const ids = new Set<string | undefined>(live.map(({ id }) => id));
  const trees = live.filter(({ parent }) => !ids.has(parent)).map((root) => treeItem(root, live));
  const anyPaused = live.some(({ pauseRequested }) => pauseRequested);
  const anyFree = live.some(({ pauseRequested }) => !pauseRequested);
  return separated(
    [{ label: 'Open Flotilla', action: { do: 'open' } }],
    [
      commandItem('pauseAll', !pausedAll || anyFree),
      commandItem('resumeAll', pausedAll || anyPaused),
      // Always on offer: to follow the count of live work would rebuild the menu at every message.
      commandItem('cancelAll'),
    ],
    atMost(MAX_SESSIONS, trees, '/sessions'),
    atMost(MAX_INBOX_ITEMS, inbox.map(inboxItem), '/inbox'),
    [commandItem('quit')],
  );
}

function commandItem(id: FleetCommand, enabled = true): TrayItem {
  return { label: COMMANDS[id].label, action: { do: id }, enabled };
}

/** It only opens the item: a menu cannot show a call whole, so it never answers one. */
function inboxItem(item: Asked): TrayItem {
  return { label: asLabel(headlineOf(item)), action: { do: 'open', route: `/inbox/${item.id}` } };
}

function treeItem(root: TraySession, live: readonly TraySession[]): TrayItem {
  const below = descendantsOf(root, live);
  const members = below.map((member) => sessionItem(member, descendantsOf(member, live)));
  return sessionItem(root, below, atMost(MAX_SESSIONS, members, `/sessions/${root.id}`));
}

/** Pause, Resume and Cancel act on the session and on all below it. */
function sessionItem(view: TraySession, below: TraySession[], members: TrayItem[] = []): TrayItem {
  const { id: session, agent, pauseRequested, ending } = view;
  const all = [view, ...below];
  // Said even while paused, as neither Step nor Resume answers an approval.
  const asks = all.some(({ held }) => held.some((hold) => hold.needsApproval));
  const state = ending ? 'ending' : asks ? 'needs you' : view.state;
  const [more, what] = below.length > 0 ? [` +${below.length}`, ' tree'] : ['', ''];
  const control = (act: 'pause' | 'step' | 'resume' | 'cancel', applies: boolean): TrayItem => ({
    label: COMMANDS[act].label + (act === 'step' ? '' : what),
    action: { do: act, session },
    enabled: applies && !ending,
  });
  return {
    label: asLabel(`${agent}${more} (${state}): ${caption(view.title)}`),
    submenu: separated(
      [
        control(
          'pause',
          all.some((one) => !one.pauseRequested),
        ),
        control('step', pauseRequested),
        control(
          'resume',
          all.some((one) => one.pauseRequested),
        ),
        control('cancel', true),
      ],
      [{ label: 'Show', action: { do: 'open', route: `/sessions/${session}` } }],
      members,
    ),
  };
}

function descendantsOf({ id }: TraySession, live: readonly TraySession[]): TraySession[] {
  const children = live.filter(({ parent }) => parent === id);
  return children.flatMap((child) => [child, ...descendantsOf(child, live)]);
}

function atMost(limit: number, items: TrayItem[], route: string): TrayItem[] {
  if (items.length <= limit) return items;
  const rest: TrayItem = { label: `${items.length - limit} more…`, action: { do: 'open', route } };
  return [...items.slice(0, limit), rest];
}

function separated(...groups: TrayItem[][]): TrayItem[] {
  const filled = groups.filter((group) => group.length > 0);
  return filled.flatMap((group): TrayItem[] => ['separator', ...group]).slice(1);
}

/** In a menu, `&` would mark a shortcut. */
function asLabel(text: string): string {
  return text.replaceAll('&', '&&');
}
