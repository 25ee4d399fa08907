/** The text in pieces, of which every second one is a word that was searched for. */
export function marked(text: string, typed: string): string[] {
  const words = typed.match(/[\p{L}\p{N}]+(?:[./_-][\p{L}\p{N}]+)*/gu);
  if (!words) return [text];
  const any = words.map((word) => word.replaceAll('.', '\\.')).join('|');
  return text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${any})`, 'iu'));
}
