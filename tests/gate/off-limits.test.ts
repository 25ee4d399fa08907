import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import type { Call } from '../../src-main/gate/call.ts';
import { namesOwnFiles } from '../../src-main/gate/off-limits.ts';

const home = homeAt(join(homedir(), 'App Data', 'flotilla'));
const cwd = join(home.scratch, 'one');
const names = (call: Partial<Call>) =>
  namesOwnFiles({ id: '1', kind: 'shell', title: '', paths: [], diffs: [], ...call }, cwd, home);

test.each([
  `cat "${home.adminFile}"`,
  'cat ~/App\\ Data/flotilla/admin.json',
  'sqlite3 "$HOME/App Data/flotilla/history.db" .dump',
  'echo x >../../workspace/cp.toml',
  'cp ../../history.db-wal .',
  'cat ${FLOTILLA_HOME}/admin.json',
  'cd $FLOTILLA_HOME && cat admin.json',
])('refuses %s', (command) => {
  expect(names({ command })).toBe(true);
});

test.each(['cat admin.json', 'ls workspace', `ls "${home.workspace}-notes"`, `ls "${cwd}"`])(
  'lets %s be',
  (command) => {
    expect(names({ command })).toBe(false);
  },
);

test('judges an edit by where it writes, not by what', () => {
  const input = JSON.stringify({ content: `See ${home.workspace}` });
  expect(names({ kind: 'edit', paths: [join(cwd, 'notes.md')], input })).toBe(false);
  expect(names({ kind: 'edit', paths: [join(home.workspace, 'agents', 'me.yaml')] })).toBe(true);
  expect(names({ kind: 'other', input })).toBe(true);
});
