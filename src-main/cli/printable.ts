import { stripVTControlCharacters } from 'node:util';

/** Text from files and other programs, with nothing left in it that a terminal would obey. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');
}
