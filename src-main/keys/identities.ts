import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import { newKey } from '../base/ids.ts';
import type { Mask } from '../base/mask.ts';
import { Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { logicalId, ROLES, type Identity } from '../plane/identity.ts';
import type { Keychain } from './keychain.ts';
import { checkName } from './names.ts';

const SECTION = 'identity:';

const storedSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  type: z.enum(ROLES),
  capacityCap: z.number().optional(),
  key: z.string().min(1),
  createdAt: z.number(),
});

export interface IdentityRow extends Pick<Identity, 'namespace' | 'name' | 'type'> {
  readonly source: 'keychain' | 'cp.toml';
  /** When its present key was made. */
  readonly createdAt?: number;
}

interface KeyedIdentity extends Identity {
  readonly key: string;
  readonly createdAt?: number;
}

export interface IdentitiesParts {
  readonly keychain: Keychain;
  readonly bus: Bus;
  readonly mask: Mask;
  readonly clock: Clock;
}

/** Who may connect: the identities in the keychain, and those that cp.toml configures. */
export class Identities {
  readonly #parts: IdentitiesParts;
  readonly #changes = new Serial();
  #stored: readonly KeyedIdentity[] = [];
  #configured: readonly KeyedIdentity[] = [];
  /** By the key's digest, so that the time a look-up takes says nothing about any key. */
  #byDigest = new Map<string, Identity>();

  private constructor(parts: IdentitiesParts) {
    this.#parts = parts;
  }

  static open(parts: IdentitiesParts): Identities {
    const identities = new Identities(parts);
    parts.keychain.onChange(() => {
      identities.#refresh();
    });
    identities.#refresh();
    return identities;
  }

  list(): IdentityRow[] {
    return [
      ...this.#stored.map((identity) => rowOf(identity, 'keychain')),
      ...this.#configured.map((identity) => rowOf(identity, 'cp.toml')),
    ].sort((a, b) => logicalId(a).localeCompare(logicalId(b), 'en', { numeric: true }));
  }

  authenticate(key: string): Identity | undefined {
    return this.#byDigest.get(digestOf(key));
  }

  /** Returns the key, which nothing shows again. */
  create(identity: Identity): Promise<string> {
    return this.#changes.run(() => {
      checkName('namespace', identity.namespace);
      checkName('name', identity.name);
      const id = logicalId(identity);
      if (find(this.#stored, id) ?? find(this.#configured, id)) {
        throw new Refusal('conflict', `${id} already has a key`);
      }
      return this.#issueKey(identity);
    });
  }

  /** Returns the new key. The old one stops working. */
  rotate(namespace: string, name: string): Promise<string> {
    return this.#changes.run(() => this.#issueKey(this.#requireStored(namespace, name)));
  }

  /** The key stops working at once. */
  async revoke(namespace: string, name: string): Promise<void> {
    await this.#parts.keychain.delete(SECTION + logicalId(this.#requireStored(namespace, name)));
  }

  /** Replaces the identities that come from cp.toml. */
  configure(identities: readonly (Identity & { readonly key: string })[]): void {
    this.#configured = identities;
    this.#refresh();
  }

  async #issueKey(identity: Identity): Promise<string> {
    const { keychain, clock } = this.#parts;
    const key = newKey();
    const stored = { ...withoutKey(identity), key, createdAt: clock.now() };
    await keychain.set(SECTION + logicalId(identity), JSON.stringify(stored));
    return key;
  }

  #requireStored(namespace: string, name: string): KeyedIdentity {
    const id = logicalId({ namespace, name });
    const stored = find(this.#stored, id);
    if (stored) return stored;
    throw find(this.#configured, id)
      ? new Refusal('conflict', `${id} is set in cp.toml; change it there`)
      : new Refusal('not-found', `${id} has no key`);
  }

  /** Whatever the change was, an identity is revoked if its key no longer stands for it. */
  #refresh(): void {
    const { keychain, mask, bus } = this.#parts;
    this.#stored = keychain.section(SECTION).values().flatMap(parseStored).toArray();
    const all = [...this.#stored, ...this.#configured];
    mask.addAll(all.map(({ key }) => key));

    const before = this.#byDigest;
    this.#byDigest = new Map(all.map((keyed) => [digestOf(keyed.key), withoutKey(keyed)]));
    for (const [digest, was] of before) {
      const now = this.#byDigest.get(digest);
      const stands = now?.type === was.type && logicalId(now) === logicalId(was);
      if (!stands) bus.emit('identity.revoked', was);
    }
    bus.emit('keys.changed', undefined);
  }
}

/** An entry that another program has garbled grants nothing, and is left alone. */
function parseStored(json: string): KeyedIdentity[] {
  try {
    return [storedSchema.parse(JSON.parse(json))];
  } catch {
    return [];
  }
}

function find(identities: readonly KeyedIdentity[], id: string): KeyedIdentity | undefined {
  return identities.find((identity) => logicalId(identity) === id);
}

function digestOf(key: string): string {
  return hash('sha256', key, 'base64');
}

function withoutKey({ namespace, name, type, capacityCap }: Identity): Identity {
  return { namespace, name, type, capacityCap };
}

function rowOf(identity: KeyedIdentity, source: IdentityRow['source']): IdentityRow {
  const { namespace, name, type, createdAt } = identity;
  return { namespace, name, type, source, createdAt };
}

declare module '../base/bus.ts' {
  interface Events {
    /** A key of this identity has stopped working; whoever connected with it must go. */
    'identity.revoked': Identity;
  }
}
