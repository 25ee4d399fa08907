/** The end of a command's help: each line is what follows `flotilla`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  flotilla ${line}`).join('\n')}`;
}
