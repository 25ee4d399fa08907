import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../base/home.ts';
import { JsonFile } from '../base/json-file.ts';
import { fingerprintOf } from './change.ts';
import type { Named } from './entry-file.ts';
import { hasTrust, type KindRules } from './rights.ts';

/** Room for the entry as it is saved, and for the drafts that a form tried. */
const KEPT_PER_NAME = 8;

type Fingerprints = Record<string, string[]>;

/** Which versions of a registry's community entries the person has approved. */
export class Approvals<Entry extends Named> {
  readonly #runs: KindRules<Entry>['runs'];
  readonly #file: JsonFile<Fingerprints>;

  private constructor({ runs }: KindRules<Entry>, file: JsonFile<Fingerprints>) {
    this.#runs = runs;
    this.#file = file;
  }

  static async open<Entry extends Named>(
    kind: KindRules<Entry>,
    home: Home,
  ): Promise<Approvals<Entry>> {
    const path = join(home.state, 'approvals', `${kind.unit}.json`);
    const schema = z.record(z.string(), z.array(z.string()));
    return new Approvals(kind, await JsonFile.open(path, schema, {}));
  }

  get notice(): string | undefined {
    return this.#file.notice;
  }

  /** Whether it may be started or contacted. */
  cover(entry: Entry): boolean {
    if (!hasTrust(entry) || entry.trust !== 'community') return true;
    return this.#of(entry.name).includes(this.#fingerprintOf(entry));
  }

  add(entry: Entry): Promise<void> {
    return this.#set(entry.name, (kept) =>
      [...new Set([this.#fingerprintOf(entry), ...kept])].slice(0, KEPT_PER_NAME),
    );
  }

  /** Voids what the entry has moved on from, so that changing it back does not revive that. */
  async follow(name: string, before: Entry | undefined, after: Entry | undefined): Promise<void> {
    if (this.#of(name).length === 0) return;
    const current = after && this.#fingerprintOf(after);
    if (before && this.#fingerprintOf(before) === current) return;
    if (this.#of(name).every((approved) => approved === current)) return;
    await this.#set(name, (kept) => kept.filter((approved) => approved === current));
  }

  #of(name: string): string[] {
    const all = this.#file.value;
    return (Object.hasOwn(all, name) ? all[name] : undefined) ?? [];
  }

  #set(name: string, change: (kept: string[]) => string[]): Promise<void> {
    return this.#file.update((all) => ({ ...all, [name]: change(this.#of(name)) }));
  }

  #fingerprintOf(entry: Entry): string {
    const grants = hasTrust(entry) ? entry.grants.toSorted() : [];
    return fingerprintOf([grants, Object.fromEntries(this.#runs.map((key) => [key, entry[key]]))]);
  }
}
