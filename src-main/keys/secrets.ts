import type { Bus } from '../base/bus.ts';
import type { Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';
import { exceedsBytes } from '../base/truncate.ts';
import type { Keychain } from './keychain.ts';
import { checkName } from './names.ts';

const SECTION = 'secret:';
const MAX_SECRET_BYTES = 16 * 1024;
/** Other variables hold paths and names, which masking would garble. */
const NAMES_A_CREDENTIAL = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH(?!_SOCK)|_PAT$/i;
const REFERENCE = /\$\{(?:secret:([^{}]*)|([A-Za-z_]\w*))\}/g;

export interface SecretsParts {
  readonly keychain: Keychain;
  readonly bus: Bus;
  readonly mask: Mask;
}

/** The named values behind `${secret:NAME}`. A value leaves only through {@link expand}. */
export class Secrets {
  readonly #keychain: Keychain;
  readonly #mask: Mask;

  private constructor(keychain: Keychain, mask: Mask) {
    this.#keychain = keychain;
    this.#mask = mask;
  }

  static open({ keychain, bus, mask }: SecretsParts): Secrets {
    const refresh = (): void => {
      // A pasted value often ends in a line break, which whatever echoes it will have dropped.
      const values = keychain.section(SECTION).values();
      mask.addAll(values.flatMap((value) => [value, value.trim()]));
      bus.emit('keys.changed', undefined);
    };
    keychain.onChange(refresh);
    refresh();
    return new Secrets(keychain, mask);
  }

  names(): string[] {
    return [...this.#keychain.section(SECTION).keys()].sort();
  }

  async set(name: string, value: string): Promise<void> {
    checkName('name', name);
    if (value.trim() === '') throw new Refusal('invalid', 'value: must not be empty');
    if (value.includes('\0')) throw new Refusal('invalid', 'value: must not hold a NUL character');
    if (exceedsBytes(value, MAX_SECRET_BYTES)) {
      throw new Refusal('invalid', `value: is over the limit of ${MAX_SECRET_BYTES} bytes`);
    }
    await this.#keychain.set(SECTION + name, value);
  }

  async remove(name: string): Promise<void> {
    if (!this.names().includes(name))
      throw new Refusal('not-found', `There is no secret "${name}"`);
    await this.#keychain.delete(SECTION + name);
  }

  /** Fills in `${secret:NAME}` and `${VAR}`. What is filled in is never expanded again. */
  expand(text: string, env: NodeJS.ProcessEnv): string {
    return text.replace(REFERENCE, (_match, secret: string | undefined, variable: string) =>
      secret === undefined ? this.#variableOf(env, variable) : this.#valueOf(secret),
    );
  }

  /** The first thing in the text that {@link expand} would fill in. */
  referenceIn(text: string): string | undefined {
    return text.match(REFERENCE)?.[0];
  }

  #valueOf(name: string): string {
    const value = this.#keychain.section(SECTION).get(name);
    if (value !== undefined) return value;
    const { reason = '' } = this.#keychain.status;
    const message = `The secret "${name}" is not set. Add it on the Keys screen. ${reason}`;
    throw new Refusal('invalid', message.trim());
  }

  #variableOf(env: NodeJS.ProcessEnv, name: string): string {
    const value = env[name];
    if (typeof value !== 'string') {
      const remedy = 'Set it and restart Flotilla, or use ${secret:NAME}.';
      throw new Refusal('invalid', `The environment variable ${name} is not set. ${remedy}`);
    }
    if (NAMES_A_CREDENTIAL.test(name)) this.#mask.add(value.trim());
    return value;
  }
}
