import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type MarkedToken } from 'marked';
import { packageRoot } from '../../src-main/base/programs.ts';

export const PAGES = ['README.md', ...globSync('docs/*.md', { cwd: packageRoot }).sort()];

/** Every token of a page, nested ones included. */
export function tokensOf(page: string) {
  const tokens: MarkedToken[] = [];
  const text = readFileSync(join(packageRoot, page), 'utf8');
  void marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token as MarkedToken));
  return tokens;
}

const TOKENS = PAGES.flatMap((page) => tokensOf(page).map((token) => ({ page, token })));

export const LINKS = TOKENS.flatMap(({ page, token }) =>
  token.type === 'link' || token.type === 'image' ? [{ page, href: token.href }] : [],
);

/** What stands between backticks in the text. */
export const SPANS = TOKENS.flatMap(({ page, token }) =>
  token.type === 'codespan' ? [{ page, text: token.text }] : [],
);

export function blocksIn(language: string) {
  return TOKENS.flatMap(({ page, token }) =>
    token.type === 'code' && token.lang === language ? [{ page, text: token.text }] : [],
  );
}

export const SHELL_LINES = blocksIn('sh').flatMap(({ page, text }) =>
  text.split(/(?<!\\)\n/).map((line) => ({ page, text: line })),
);
