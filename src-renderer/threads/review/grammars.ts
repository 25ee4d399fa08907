import type { LanguageInput } from 'shiki/core';

/** Each after the endings of its files' names. A grammar is loaded when a file first needs it. */
const GRAMMARS: Record<string, [endings: string, load: LanguageInput]> = {
  typescript: ['ts mts cts', () => import('shiki/langs/typescript.mjs')],
  tsx: ['tsx jsx js mjs cjs', () => import('shiki/langs/tsx.mjs')],
  json: ['json jsonc', () => import('shiki/langs/json.mjs')],
  yaml: ['yaml yml', () => import('shiki/langs/yaml.mjs')],
  toml: ['toml', () => import('shiki/langs/toml.mjs')],
  markdown: ['md', () => import('shiki/langs/markdown.mjs')],
  css: ['css scss', () => import('shiki/langs/css.mjs')],
  html: ['html svelte vue', () => import('shiki/langs/html.mjs')],
  xml: ['xml svg', () => import('shiki/langs/xml.mjs')],
  python: ['py', () => import('shiki/langs/python.mjs')],
  go: ['go', () => import('shiki/langs/go.mjs')],
  rust: ['rs', () => import('shiki/langs/rust.mjs')],
  java: ['java', () => import('shiki/langs/java.mjs')],
  kotlin: ['kt kts', () => import('shiki/langs/kotlin.mjs')],
  swift: ['swift', () => import('shiki/langs/swift.mjs')],
  c: ['c h cc cpp hpp', () => import('shiki/langs/c.mjs')],
  csharp: ['cs', () => import('shiki/langs/csharp.mjs')],
  php: ['php', () => import('shiki/langs/php.mjs')],
  sql: ['sql', () => import('shiki/langs/sql.mjs')],
  shellscript: ['sh bash zsh', () => import('shiki/langs/shellscript.mjs')],
  docker: ['dockerfile', () => import('shiki/langs/docker.mjs')],
};

export function grammarFor(path: string): { name: string; load: LanguageInput } | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const found = Object.entries(GRAMMARS).find(([, [endings]]) =>
    endings.split(' ').includes(ending),
  );
  return found && { name: found[0], load: found[1][1] };
}
