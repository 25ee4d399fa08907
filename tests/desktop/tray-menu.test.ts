import { expect, test } from 'vitest';
import { trayMenu, type TrayItem, type TraySession } from '../../src-main/desktop/tray-menu.ts';

const session = (fields: Partial<TraySession> = {}): TraySession => ({
  ...{ id: 's', agent: 'coder', title: 'Fix it', state: 'running', createdAt: 1 },
  ...{ live: true, held: [], pauseRequested: false, ...fields },
});
const menuFor = (...sessions: TraySession[]) => trayMenu({ pausedAll: false }, sessions, []);
const rows = (menu: TrayItem[]) => menu.filter((item) => item !== 'separator' && 'submenu' in item);
const offered = (items: readonly TrayItem[]) =>
  items.flatMap((item) =>
    item === 'separator' || ('enabled' in item && !item.enabled) ? [] : item.label,
  );

test.for([
  [{}, ['Pause', 'Cancel', 'Show']],
  [{ state: 'paused', pauseRequested: true }, ['Step', 'Resume', 'Cancel', 'Show']],
  [{ ending: 'cancelled' }, ['Show']],
] as const)('a session that is %o offers %o', ([fields, controls]) => {
  expect(offered(rows(menuFor(session(fields)))[0]!.submenu)).toEqual(controls);
});

test('Pause all and Resume all are offered when they would change something', () => {
  const both = menuFor(session({ pauseRequested: true }));
  expect(offered(menuFor())).toEqual(['Open Flotilla', 'Pause all', 'Cancel all…', 'Quit']);
  expect(offered(trayMenu({ pausedAll: true }, [], []))).toEqual([
    'Open Flotilla',
    'Resume all',
    'Cancel all…',
    'Quit',
  ]);
  expect(offered(both)).toEqual(expect.arrayContaining(['Pause all', 'Resume all']));
});

test("an agent's text stays one line of text", () => {
  const [row] = rows(menuFor(session({ title: `R&D\r\n\tQuit\u202e ${'🚢'.repeat(50)}` })));
  expect(row?.label).toBe(`coder (running): R&&D Quit ${'🚢'.repeat(29)}…`);
});

test('only live sessions are listed, oldest first, and a long list is cut', () => {
  const many = Array.from({ length: 20 }, (_, n) => session({ title: `${n}`, createdAt: n }));
  const menu = menuFor(session({ live: false, createdAt: -1 }), ...many.toReversed());
  expect(rows(menu)).toHaveLength(15);
  expect(rows(menu)[0]?.label).toBe('coder (running): 0');
  expect(offered(menu)).toContain('5 more…');
});

test('a tree is one entry, whose controls act on its root', () => {
  const child = session({ id: 'c', parent: 's', agent: 'codex', pauseRequested: true });
  const grandchild = session({ id: 'g', parent: 'c', held: [{ needsApproval: true }] });
  const [tree, ...others] = rows(menuFor(session(), child, grandchild));
  expect(others).toEqual([]);
  expect(tree?.label).toBe('coder +2 (needs you): Fix it');
  expect(offered(tree!.submenu)).toEqual([
    ...['Pause tree', 'Resume tree', 'Cancel tree', 'Show'],
    ...['codex +1 (needs you): Fix it', 'coder (needs you): Fix it'],
  ]);
  expect(tree?.submenu[0]).toMatchObject({ action: { do: 'pause', session: 's' } });
});

test('an Inbox item can be opened, and never answered', () => {
  const item = { id: 'i', kind: 'call', agent: 'coder', title: 'make && rm -r out' } as const;
  expect(trayMenu({ pausedAll: false }, [], [item])).toContainEqual({
    label: 'coder asks: make &&&& rm -r out',
    action: { do: 'open', route: '/inbox/i' },
  });
});
