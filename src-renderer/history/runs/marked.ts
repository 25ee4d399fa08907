/** The text in pieces, of which every second one is a word or "phrase" that was searched for. */
export function marked(text: string, typed: string): string[] {
  const terms = typed.match(/"[^"]+"|\S+/g)?.map((term) => term.replace(/^"(.+)"$/, '$1'));
  if (!terms) return [text];
  return text.split(new RegExp(`(${terms.map((term) => RegExp.escape(term)).join('|')})`, 'i'));
}
