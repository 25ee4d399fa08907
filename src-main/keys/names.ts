import { Refusal } from '../base/refusal.ts';

const MAX_NAME_LENGTH = 64;
const NAME = new RegExp(`^\\w[\\w.-]{0,${MAX_NAME_LENGTH - 1}}$`);

/** Names become keychain accounts, and parts of `namespace/name` and `${secret:NAME}`. */
export function checkName(field: string, name: string): void {
  if (NAME.test(name)) return;
  const rule = `use 1 to ${MAX_NAME_LENGTH} letters, digits, "_", "." or "-"`;
  throw new Refusal('invalid', `${field}: ${rule}, not starting with "." or "-"`);
}
