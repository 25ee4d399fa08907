import { Refusal } from '../base/refusal.ts';
import type { Secrets } from '../keys/secrets.ts';
import type { Named } from './entry-file.ts';
import type { Kind, KindParts, Steward } from './kind.ts';
import { OpenKind } from './open-kind.ts';
import { Registry, type RegistryParts } from './registry.ts';

export interface RegistriesParts extends RegistryParts {
  readonly env: NodeJS.ProcessEnv;
  readonly secrets: Pick<Secrets, 'expand' | 'referenceIn'>;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a list of kinds has no one entry type
export type AnyKind<Needs = never> = Kind<any, Needs>;

/** Every kind, opened. */
export class Registries implements AsyncDisposable {
  readonly #byUnit = new Map<string, OpenKind<Named>>();
  readonly #owned = new AsyncDisposableStack();

  static async open<Parts extends RegistriesParts>(
    kinds: readonly AnyKind<NoInfer<Parts>>[],
    parts: Parts,
  ): Promise<Registries> {
    const registries = new Registries();
    await using opening = new AsyncDisposableStack();
    for (const kind of kinds as readonly Kind<Named, Parts>[]) {
      const registry = opening.use(await Registry.open(kind, parts));
      const steward = opening.use(kind.open({ ...parts, registry, expandFor: expanderOf(parts) }));
      registries.#byUnit.set(
        kind.unit,
        opening.use(new OpenKind(kind, registry, steward, parts.clock)),
      );
    }
    registries.#owned.use(opening.move());
    return registries;
  }

  get warnings(): string[] {
    const notices = this.all().flatMap(({ registry }) => registry.approvals.notice ?? []);
    return [...notices, ...this.clashes().values()];
  }

  /** What to say of each `namespace/name` under which several kinds join the roster. */
  clashes(): Map<string, string> {
    const claims = this.all().flatMap(({ kind, registry }) =>
      registry.entries().flatMap((entry) => {
        const member = kind.memberOf?.(entry);
        return member === undefined ? [] : [{ member, place: `${kind.unit}/${entry.name}` }];
      }),
    );
    const clashes = new Map<string, string>();
    for (const [member, rivals] of Map.groupBy(claims, (claim) => claim.member)) {
      if (rivals.length === 1) continue;
      const places = rivals.map(({ place }) => place).join(' and ');
      clashes.set(
        member,
        `${places} are both ${member}, so its work may go to either. Rename one.`,
      );
    }
    return clashes;
  }

  all(): OpenKind<Named>[] {
    return [...this.#byUnit.values()];
  }

  of<Entry extends Named, Live extends Steward<Entry>>(
    kind: Kind<Entry, never, Live>,
  ): { readonly registry: Registry<Entry>; readonly steward: Live } {
    return this.at(kind.unit) as unknown as { registry: Registry<Entry>; steward: Live };
  }

  at(unit: string): OpenKind<Named> {
    const open = this.#byUnit.get(unit);
    if (!open) throw new Refusal('not-found', `There is no registry "${unit}".`);
    return open;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#owned.disposeAsync();
  }
}

function expanderOf({ secrets, env: ownEnv }: RegistriesParts): KindParts<Named>['expandFor'] {
  return ({ name, grants }, text, env = ownEnv) => {
    const reference = secrets.referenceIn(text);
    if (reference !== undefined && !grants.includes('secrets')) {
      throw new Refusal('denied', `${name} uses ${reference}, but "secrets" is not in its grants.`);
    }
    return secrets.expand(text, env);
  };
}
