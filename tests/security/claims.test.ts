import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';

const PROOF = /\[✓\]\((\S+) (["'])(.+?)\2\)/g;
/** The title of a plain test, or of one that follows its table. */
const TITLE = /(?:\b(?:test|it)|\))\(\s*(["'`])(.+)\1,/g;

const read = (path: string) => readFileSync(join(packageRoot, 'docs', path), 'utf8');

test('each claim in the security model names a test that exists', () => {
  const [, ...sections] = read('security.md').split(/^## .*/m);
  const claims = sections.flatMap((section) => section.trim().split(/\n(?=\S)/));
  expect(claims.length).toBeGreaterThan(0);
  for (const claim of claims) {
    const proofs = [...claim.matchAll(PROOF)];
    expect(proofs, claim).not.toEqual([]);
    for (const [, file = '', , words = ''] of proofs) {
      const titles = [...read(file).matchAll(TITLE)].map(([, , title]) => title);
      expect(titles, file).toContainEqual(expect.stringContaining(words));
    }
  }
});
