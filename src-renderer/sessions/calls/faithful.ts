/** Control and format characters, which can hide or reorder text, other than tabs and line ends. */
const HIDDEN = /(?![\t\n]|\r(?:\n|$))[\p{Cc}\p{Cf}]/gu;

/** Spells out what would be invisible, so that the person approves what will really run. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `‹U+${code.padStart(4, '0')}›`;
  });
}

/** A path inside the folder without the folder; any other path in full. */
export function pathFrom(folder: string, path: string): string {
  // A guest has no folder here.
  const inside =
    folder !== '' && path.startsWith(folder) && /^[/\\]./.test(path.slice(folder.length));
  return inside ? path.slice(folder.length + 1) : path;
}
