import { readFile, stat } from 'node:fs/promises';
import type { Login, LoginSign } from './vendor.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const NO_LOGIN: Login = { kind: 'none', payer: 'Nobody until you sign in' };

/** Tells which kind of login there is. What the files hold never leaves this module. */
export async function findLogin(signs: readonly LoginSign[]): Promise<Login> {
  let doubt: Login | undefined;
  for (const sign of signs) {
    try {
      const { kind, payer, outranksKey } = sign;
      if (await isPresent(sign)) return { kind, payer, outranksKey };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') continue;
      // The error is dropped, because a parser's message quotes the text that it stumbled on.
      doubt ??= { kind: 'unknown', payer: `Unknown: ${sign.file} cannot be read` };
    }
  }
  return doubt ?? NO_LOGIN;
}

async function isPresent({ file, field, equals }: LoginSign): Promise<boolean> {
  const found = await stat(file);
  if (!found.isFile() || found.size > MAX_FILE_BYTES) throw new Error('Not a small file');
  if (found.size === 0) return false;
  if (field === undefined) return true;
  const content: unknown = JSON.parse(new TextDecoder().decode(await readFile(file)));
  const value = field.split('.').reduce(childOf, content);
  return equals === undefined ? Boolean(value) : value === equals;
}

/** `*` stands for whichever key comes first. */
function childOf(parent: unknown, key: string): unknown {
  if (typeof parent !== 'object' || parent === null) return undefined;
  return key === '*' ? Object.values(parent)[0] : (parent as Record<string, unknown>)[key];
}
