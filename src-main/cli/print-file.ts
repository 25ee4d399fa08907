import { fstatSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { print, printJson } from './output.ts';
import { responseText } from './request.ts';

/** A file from the API: exact when stdout is a file, and printable wherever it may reach a terminal. */
export async function printFile(response: IncomingMessage): Promise<void> {
  const text = await responseText(response);
  const isJson = response.headers['content-type']?.startsWith('application/json');
  if (fstatSync(process.stdout.fd).isFile()) process.stdout.write(text);
  else if (isJson) printJson(JSON.parse(text || 'null'));
  else print(text.replace(/\r?\n$/, ''));
}
