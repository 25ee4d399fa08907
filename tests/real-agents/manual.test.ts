import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';
import { VENDORS } from './expectations.ts';

test("the manual's table of gates says what the tests prove", () => {
  const manual = readFileSync(join(packageRoot, 'docs/agents.md'), 'utf8');
  const table = /## What the gate can stop\n[^|]*((?:\|.*\n)+)/.exec(manual)![1]!;
  const [headings, , ...rows] = table
    .trim()
    .split('\n')
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(headings).toEqual([
    'Preset',
    'Reads',
    'Commands',
    'Edits',
    'MCP tools',
    "Its subagents' calls",
    'Reports',
  ]);
  expect(rows).toEqual(
    VENDORS.map(([vendor, { read, subagent, subagentOff, cost }]) => [
      `\`${vendor}\``,
      read === 'read' ? 'held' : 'held, as commands',
      'held',
      'held',
      'held',
      subagent ? 'held' : subagentOff && 'turned off',
      cost ? 'tokens, cost' : 'tokens',
    ]),
  );
});
