import { createReadStream } from 'node:fs';
import { readBounded } from '../base/read-bounded.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { remark } from './output.ts';

/** The API takes no larger body. */
const MAX_INPUT_BYTES = 2 * 1024 * 1024;

/** Stands for stdin, in place of a file or a text. */
export const STDIN = '-';

export async function readText(file: string): Promise<string> {
  const name = file === STDIN ? 'stdin' : file;
  if (file === STDIN && process.stdin.isTTY) remark('Type the text, then Ctrl-D on a new line.');
  const stream = file === STDIN ? process.stdin : createReadStream(file);
  try {
    const bytes = await readBounded(stream, MAX_INPUT_BYTES);
    if (!bytes) throw new Error(`it is over the limit of ${MAX_INPUT_BYTES} bytes`);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${name}: ${messageOf(error)}.`);
  } finally {
    stream.destroy();
  }
}

/** Stdin, without the line break that `echo` and editors leave at its end. */
export async function readValue(): Promise<string> {
  return (await readText(STDIN)).replace(/\r?\n$/, '');
}

/** The words as one text. With none it is stdin, and a last word of `-` adds stdin below them. */
export async function textFrom(words: readonly string[]): Promise<string> {
  if (words.length > 0 && words.at(-1) !== STDIN) return words.join(' ');
  return [words.slice(0, -1).join(' '), await readValue()].filter(Boolean).join('\n\n');
}

/** From a pipe, or typed unseen. */
export async function readSecret(): Promise<string> {
  if (!process.stdin.isTTY) return readValue();
  const { createInterface } = await import('node:readline/promises');
  // With no output, it turns the terminal's echo off and shows nothing itself.
  using lines = createInterface({ input: process.stdin, terminal: true });
  remark('Type or paste the value, then Enter. It is not shown.');
  for await (const line of lines) return line;
  throw new Refusal('invalid', 'No value was given.');
}

/** Splits `NAME=VALUE` at the first sign. */
export function pairIn(text: string): [name: string, value: string] {
  const at = text.indexOf('=');
  if (at < 1) throw new Refusal('invalid', `Expected NAME=VALUE, but got "${text}".`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export function secretInArguments(): Refusal {
  const cause = "other programs and the shell's history can see arguments";
  return new Refusal('invalid', `Give the value on stdin: ${cause}.`);
}
