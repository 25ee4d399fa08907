import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { packageRoot } from '../../src-main/base/programs.ts';
import { runProgram } from '../../src-main/cli/program.ts';
import { LINKS, PAGES, SHELL_LINES, SPANS, tokensOf } from './pages.ts';

// The entry then defines its commands, and runs none.
vi.mock(import('../../src-main/cli/program.ts'), async (original) => ({
  ...(await original()),
  runProgram: vi.fn(),
}));
await import('../../src-main/cli.ts');
const [program] = vi.mocked(runProgram).mock.lastCall!;

/** The first group of each match, in the code spans and shell lines of every page. */
function mentions(pattern: RegExp) {
  const found = [...SPANS, ...SHELL_LINES].flatMap(({ page, text }) =>
    [...text.matchAll(pattern)].map(([, words = '']) => ({ page, words })),
  );
  expect(found).not.toEqual([]);
  return found;
}

/** As GitHub names them. */
function anchorsOf(page: string) {
  return tokensOf(page)
    .flatMap((token) => (token.type === 'heading' ? [token.text.toLowerCase()] : []))
    .map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function isDefined(command: Command, words: string[]): boolean {
  const [name = '', ...rest] = words;
  if (name === 'help') return isDefined(command, rest);
  if (command.commands.length === 0) return command.parseOptions(words).unknown.length === 0;
  // Prose leaves the command out, or writes a placeholder for it.
  if (!/^[a-z]/.test(name)) return true;
  return command.commands.some((each) => each.name() === name && isDefined(each, rest));
}

test('each relative link leads to a file, and to a heading in it', () => {
  const broken = LINKS.filter(({ page, href }) => {
    if (URL.canParse(href)) return false;
    const [path, anchor] = href.split('#');
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(packageRoot, target))) return true;
    return anchor !== undefined && !anchorsOf(target).includes(anchor);
  });
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = LINKS.filter(({ page }) => page === 'README.md').map(({ href }) => href);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(['README.md']);
});

test('each source file that is named exists', () => {
  const paths = mentions(/(?<![\w/.])((?:src-\w+|tests|scripts|bench|soak)\/[\w./-]+)/g);
  expect(paths.filter(({ words }) => !existsSync(join(packageRoot, words)))).toEqual([]);
});

test('each file that the architecture names is in src-main', () => {
  const sources = globSync('src-main/**/*.ts', { cwd: packageRoot });
  const names = mentions(/^(?!src-|tests)([\w/-]+\.ts)$/g).filter(
    ({ page }) => page === 'docs/architecture.md',
  );
  expect(names).not.toEqual([]);
  const isSource = (name: string) => sources.some((path) => path.endsWith(`/${name}`));
  expect(names.filter(({ words }) => !isSource(words))).toEqual([]);
});

test('each npm script that is named exists', () => {
  const scripts = mentions(/\bnpm run ([\w:]+)/g);
  expect(scripts.filter(({ words }) => !(words in manifest.scripts))).toEqual([]);
});

test('each flotilla command that is named exists, with its options', () => {
  const commands = mentions(/(?:^|\| |exec )flotilla ([^#|<>]+)/g);
  const wordsOf = (line: string) => line.match(/"[^"]*"|'[^']*'|[^\s[\]]+/g) ?? [];
  expect(commands.filter(({ words }) => !isDefined(program, wordsOf(words)))).toEqual([]);
});
