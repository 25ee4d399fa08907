import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { ICruiseResult } from 'dependency-cruiser';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';

const value = (from: string) => `import { thing } from '${from}'; thing();`;
const type = (from: string) => `import type { Thing } from '${from}'; export type Own = Thing;`;

const TARGETS = [
  'fleet',
  ...['api', 'desktop', 'history', 'plane', 'gate', 'stray'].map((folder) => `${folder}/it`),
];

/** A file, what it imports, and the rule that this breaks. */
const CASES: [file: string, source: string, broken?: string][] = [
  ['src-main/gate/down.ts', value('../plane/it.ts')],
  ['src-main/plane/up.ts', type('../gate/it.ts'), 'imports-point-down'],
  ['src-main/demo/entry.ts', value('../fleet.ts'), 'imports-point-down'],
  ['src-main/api/unplaced.ts', value('../stray/it.ts'), 'every-folder-has-a-layer'],
  ['src-main/api/store-type.ts', type('../history/it.ts')],
  ['src-main/api/store.ts', value('../history/it.ts'), 'stores-are-passed-in'],
  ['src-main/history/api.ts', value('../api/it.ts'), 'stores-know-no-way-in'],
  ['src-main/desktop/electron.ts', value('electron')],
  ['src-main/wire/electron.ts', value('electron'), 'only-desktop-imports-electron'],
  ['src-main/cli/window.ts', value('../desktop/it.ts'), 'only-the-app-loads-desktop'],
  ['src-renderer/api-type.ts', type('../src-main/api/it.ts')],
  ['src-renderer/api.ts', value('../src-main/api/it.ts'), 'page-imports-only-types'],
  ['src-renderer/plane.ts', type('../src-main/plane/it.ts'), 'page-imports-only-the-api'],
  [
    'src-renderer/Plane.svelte',
    `<script lang="ts">${value('../src-main/plane/it.ts')}</script>`,
    'page-imports-only-the-api',
  ],
  ['src-main/api/page.ts', type('../../src-renderer/api-type.ts'), 'main-imports-no-page-or-test'],
  ['src-main/base/cycle.ts', value('./cycle.ts'), 'no-cycles'],
];

test('each import rule refuses what it should, and nothing else', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'flotilla-rules-'));
  onTestFinished(() => {
    rmSync(cwd, { recursive: true });
  });
  symlinkSync(join(packageRoot, 'node_modules'), join(cwd, 'node_modules'));
  const targets = TARGETS.map((name) => [`src-main/${name}.ts`, 'export {};'] as const);
  for (const [file, source] of [...targets, ...CASES]) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), source);
  }

  const rules = join(packageRoot, '.dependency-cruiser.js');
  const args = ['--config', rules, '--output-type', 'json', 'src-main', 'src-renderer'];
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['node_modules/.bin/depcruise', ...args],
    { cwd },
  );

  const { violations } = (JSON.parse(stdout) as ICruiseResult).summary;
  expect(violations.map(({ from, rule }) => `${from}: ${rule.name}`).sort()).toEqual(
    CASES.flatMap(([file, , broken]) => (broken ? `${file}: ${broken}` : [])).sort(),
  );
});
