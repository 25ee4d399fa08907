import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstHit } from '../../src-main/gate/breakpoint.ts';
import type { Approval, Call } from '../../src-main/gate/call.ts';
import { operandsIfHarmless } from '../../src-main/gate/harmless.ts';
import { reachOf } from '../../src-main/gate/reach.ts';
import { rule } from '../../src-main/gate/rights.ts';
import { AGENT_SETTINGS } from '../../src-main/runtimes/acp/presets/index.ts';
import { realPathOf } from '../../src-main/sessions/real-path.ts';
import { temporaryFolder } from '../support/folder.ts';

const callOf = (call: Partial<Call>): Call => ({
  id: '1',
  kind: 'shell',
  title: '',
  paths: [],
  diffs: [],
  ...call,
});

async function ruling(approval: Approval, call: Partial<Call>, ownWorktree = false) {
  const root = await temporaryFolder();
  const cwd = join(root, 'work');
  mkdirSync(join(cwd, 'src'), { recursive: true });
  symlinkSync(root, join(cwd, 'src/up'));
  mkdirSync(join(root, 'outside'));
  symlinkSync(join(root, 'outside'), join(cwd, 'link'));
  symlinkSync(join(root, 'not-yet'), join(cwd, 'dangling'));
  return rule(
    approval,
    reachOf(callOf(call), (path) => realPathOf(cwd, path), AGENT_SETTINGS),
    ownWorktree,
  );
}

test.each([
  '.claude/settings.json',
  '.mcp.json',
  '.codex/config.toml',
  '.Gemini/settings.json',
  '.qwen/settings.json',
  '.opencode/plugin/a.js',
  'src/opencode.json',
  'opencode.jsonc',
])("an edit of an agent's settings, %s, is never a plain edit", async (path) => {
  expect(await ruling('edits', { kind: 'edit', paths: [path] })).toBe('ask');
});

test.each([
  'ls -la',
  'cat src/a.ts',
  "grep -rn 'a b' src",
  'git status --short',
  'git log -5 --oneline',
  "find . -name '*.ts'",
])('%s passes, even read-only', async (command) => {
  expect(await ruling('read-only', { command })).toBe('allow');
});

test.each([
  'ls; rm -rf x',
  'ls && touch x',
  'ls\ntouch x',
  'cat a | sh',
  'cat a > b',
  'cat $(which x)',
  'cat "`id`"',
  'cat <(id)',
  'cat ~/.ssh/id_rsa',
  'cat /etc/passwd',
  'cat ../secret',
  'cat link/file',
  'cat link/../secret',
  'cat *',
  'X=1 ls',
  './ls',
  'find . -delete',
  "find . '-exec' rm",
  'rg --pre sh x',
  'grep -f/etc/passwd x',
  'git -c core.pager=sh log',
  'git diff --output=x',
  'git show HEAD:../x',
  'git push',
])('%j is asked about', async (command) => {
  expect(await ruling('ask', { command })).toBe('ask');
  expect(await ruling('ask', { command, kind: 'read' })).toBe('ask');
});

test.each([
  ['cat a', 'src', 'allow'],
  ['git status', '.', 'allow'],
  ['cat up/secret', 'src', 'ask'],
  ['git log -p', 'src', 'ask'],
  ["g'i't diff", 'src', 'ask'],
])('%j, run in the folder %s: %s', async (command, workdir, expected) => {
  expect(await ruling('ask', { command, paths: [workdir] })).toBe(expected);
});

test('no command with an unquoted shell operator is harmless', async () => {
  const word = fc.stringMatching(/^[a-z ./-]{0,8}$/);
  const operator = fc.constantFrom(...Array.from(';&|<>`$(){}*?[]\\\n\r#~!'));
  await fc.assert(
    fc.property(word, operator, word, (before, sign, after) => {
      expect(operandsIfHarmless(`cat ${before}${sign}${after}`)).toBeUndefined();
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test.each([
  ['ask', 'a.ts', false, 'ask'],
  ['ask', 'a.ts', true, 'allow'],
  ['edits', 'new/folder/a.ts', false, 'allow'],
  ['edits', '../a.ts', false, 'ask'],
  ['edits', 'link/a.ts', false, 'ask'],
  ['edits', 'dangling', false, 'ask'],
  ['edits', '.git/hooks/pre-commit', false, 'ask'],
  ['ask', '.claude/settings.json', true, 'ask'],
  ['read-only', 'a.ts', true, 'deny'],
] as const)(
  'under %s, an edit of %s (own worktree: %s): %s',
  async (approval, path, own, expected) => {
    expect(await ruling(approval, { kind: 'edit', paths: [path] }, own)).toBe(expected);
  },
);

test.each([
  [{ command: 'git * --force' }, true],
  [{ command: 'GIT  push' }, true],
  [{ command: 'git pull' }, false],
  [{ path: 'src/**' }, true],
  [{ path: '*.md' }, false],
  [{ agent: 'local/coder', kind: 'shell' }, true],
  [{ agent: 'coder', kind: 'edit' }, false],
  [{ session: 'another' }, false],
] as const)('the breakpoint %j is hit: %s', (condition, expected) => {
  const occasion = occasionOf('touch ./src/a.ts && git push --force');
  expect(firstHit([{ id: 'b', ...condition }], occasion) !== undefined).toBe(expected);
});

test.each([
  ['a glob', { path: '*.ts' }, 'touch a.ts'],
  ['one with no glob', { command: 'touch' }, 'touch b'],
  ['a glob that takes too long', { path: `${'*a'.repeat(12)}b` }, `touch ${'a'.repeat(200)}`],
])('among several breakpoints, the first that is hit counts: %s', (_, condition, command) => {
  const breakpoints = [
    { id: 'missed', path: '*.md' },
    { id: 'first', ...condition },
    { id: 'later', kind: 'shell' as const },
  ];
  expect(firstHit(breakpoints, occasionOf(command))?.id).toBe('first');
});

function occasionOf(command: string) {
  const agentNames = ['coder', 'local/coder'];
  return { session: 's', agentNames, folder: '/work', call: callOf({ command }), paths: [] };
}
