/**
 * Plain words and simple quotes, as a POSIX shell reads them. Anything that it would expand, chain
 * or redirect is not, nor is a control character, which a shell or a terminal may drop or act on.
 */
const WORD = /(?:[\w./:=@,+%-]|'[^'\p{Cc}]*'|"[^"\\$`!\p{Cc}]*")+/gu;
const MAX_COMMAND_CHARS = 4096;

/**
 * The flags with which each program only reads, and reads only what its operands name. A flag that
 * is missing here costs a question; one too many would cost trust.
 */
const FLAGS = new Map<string, RegExp>([
  ['pwd', /^-[LP]$/],
  ['ls', /^-[1aAdFhlRrSt]+$/],
  ['cat', /^-[bns]+$/],
  ['head', /^-([cn]\d*|\d+)$/],
  ['tail', /^-([cn]\d*|\d+)$/],
  ['wc', /^-[clmw]+$/],
  ['grep', /^-([cEFHhIiLlnorvw]+|[ABC]\d*)$|^--(include|exclude|exclude-dir)=/],
  ['rg', /^-([cFIilNnoSvw]+|[ABC]\d*|[gt])$|^--(files|hidden|no-heading|line-number)$/],
  ['find', /^-(name|iname|path|type|maxdepth|mindepth|not|o|print)$/],
  ['git status', /^-[bs]+$|^--(short|branch|porcelain)$/],
  ['git diff', /^--(cached|staged|stat|name-only|name-status|numstat)?$|^-U\d+$/],
  ['git log', /^--(oneline|stat|graph|name-only|decorate)?$|^-(p|n\d*|\d+)$/],
  ['git show', /^--(stat|name-only|name-status)?$/],
]);

/**
 * The operands of a command that plainly only reads, or nothing for any other command.
 * The caller must take every operand for a path, and check where it leads.
 */
export function operandsIfHarmless(command: string): string[] | undefined {
  if (command.length > MAX_COMMAND_CHARS || /[^ \t]/.test(command.replace(WORD, '')))
    return undefined;
  const words = (command.match(WORD) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'),
  );
  const nameLength = words[0] === 'git' ? 2 : 1;
  const name = words.slice(0, nameLength);
  const flags = name.some((word) => word.includes(' ')) ? undefined : FLAGS.get(name.join(' '));
  const rest = words.slice(nameLength);
  if (!flags || rest.some((word) => word.startsWith('-') && !flags.test(word))) return undefined;
  // Zsh expands `=name` to a program's path, and git reads `REVISION:path` from above the folder.
  const operands = rest.filter((word) => !word.startsWith('-'));
  const strays = (word: string): boolean =>
    word.startsWith('=') || (nameLength === 2 && word.includes(':'));
  return operands.some(strays) ? undefined : operands;
}
