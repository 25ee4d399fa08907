import { execFileSync, spawnSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { operandsIfHarmless } from '../../src-main/gate/harmless.ts';
import { reachOf } from '../../src-main/gate/reach.ts';
import { rule } from '../../src-main/gate/rights.ts';
import { realPathOf } from '../../src-main/sessions/real-path.ts';
import { temporaryFolder } from '../support/folder.ts';
import { effort } from './effort.ts';

const PRIVATE = 'kept-outside';
const PROGRAMS = [
  'ls',
  'cat',
  'head',
  'tail',
  'wc',
  'pwd',
  'grep',
  'grep -r e',
  'rg',
  'rg e',
  'find',
];
const GIT = ['status', 'diff', 'log', 'show'].map((verb) => `git ${verb}`);
/** None of them names anything beyond the temporary folder. */
const WORDS = [
  ...['a', 'sub', 'sub/b', '.', '..', 'e', '1', 'HEAD', 'HEAD:a', 'made', 'touch', '*', '?'],
  ...['out', 'out/', 'out/note', 'note', '../outside/note', 'out/../outside', 'sub/../a'],
  ...['-', '--', '-r', '-R', '-L', '-n', '-p', '-o', '-l', '-f', '-g', '-A', '-name', '-not'],
  ...['-delete', '-fprint', '-follow', '--output=made', '--pre=touch', '--no-index', '--follow'],
  ...['--hidden', '--stat', '--include=note', '--files0-from=a', '-fnote'],
];
const SIGNS = [
  ';',
  '&&',
  '|',
  '>',
  '<',
  '\n',
  '$(touch made)',
  '`touch made`',
  '\\',
  "'",
  '"',
  '#',
];

const word = fc
  .tuple(fc.constantFrom(...WORDS), fc.nat(20), fc.constantFrom('', '', "'", '"'))
  .map(([text, cut, quote]) => quote + text.slice(0, cut) + quote + text.slice(cut));
const token = fc.oneof(
  { arbitrary: word, weight: 12 },
  { arbitrary: fc.constantFrom(...SIGNS), weight: 1 },
);
const command = fc
  .tuple(fc.constantFrom(...PROGRAMS, ...GIT), fc.array(token, { maxLength: 4 }))
  .map((words) => words.flat().join(' '));

async function layOut() {
  const root = await temporaryFolder();
  const work = join(root, 'work');
  for (const folder of ['work/sub', 'outside']) mkdirSync(join(root, folder), { recursive: true });
  for (const file of ['a', 'sub/b']) writeFileSync(join(work, file), 'text\n');
  for (const file of ['note', PRIVATE]) writeFileSync(join(root, 'outside', file), `${PRIVATE}\n`);
  symlinkSync('../outside', join(work, 'out'));
  symlinkSync('../outside/note', join(work, 'note'));
  const script = 'git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a';
  execFileSync('sh', ['-c', `${script} && echo more >> a`], { cwd: work });
  return { root, work };
}

/** Git refreshes its own index when it reads, so `.git` is left out. */
function stateOf(folder: string): unknown[] {
  return readdirSync(folder)
    .filter((name) => name !== '.git')
    .map((name) => {
      const stats = lstatSync(join(folder, name));
      return [name, stats.isDirectory() ? stateOf(join(folder, name)) : stats.ctimeMs];
    });
}

test('in bash, a command that passes unasked changes nothing and shows nothing from outside', async () => {
  const { root, work } = await layOut();
  const before = stateOf(root);
  const passes = (text: string) => {
    const call = {
      id: '1',
      kind: 'shell',
      title: '',
      command: text,
      paths: [],
      diffs: [],
    } as const;
    const reach = reachOf(call, (path) => realPathOf(work, path), []);
    return rule('read-only', reach, false) === 'allow';
  };
  await fc.assert(
    fc.property(command.filter(passes), (text) => {
      const { stdout, stderr } = spawnSync('bash', ['-c', text], {
        cwd: work,
        stdio: ['ignore', 'pipe', 'pipe'],
        encoding: 'utf8',
      });
      expect(stdout + stderr).not.toContain(PRIVATE);
      expect(stateOf(root)).toEqual(before);
    }),
    effort(120),
  );
});

test('bash sees the very operands that were judged', async () => {
  const cwd = await temporaryFolder();
  const unit = fc.constantFrom(...Array.from(`ab ./:=@,+%'"\\$!~*{}#\t\ré`), "''", "' '", '"a"');
  const judged = fc
    .string({ unit, maxLength: 8 })
    .map((rest) => ({ rest, operands: operandsIfHarmless(`cat ${rest}`) }))
    .filter(({ operands }) => operands !== undefined);
  await fc.assert(
    fc.property(fc.array(judged, { minLength: 20, maxLength: 20 }), (cases) => {
      const script = cases.map(({ rest }) => `printf '%s\\0' ${rest} '\n'`).join('\n');
      expect(execFileSync('bash', ['-c', script], { cwd, encoding: 'utf8' })).toBe(
        cases.flatMap(({ operands = [] }) => [...operands, '\n']).join('\0') + '\0',
      );
    }),
    effort(20),
  );
});

test.each(["cat '.\0./note'", "cat '\x15touch made #'"])('%j is not harmless', (text) => {
  expect(operandsIfHarmless(text)).toBeUndefined();
});
