import type { Clock } from '../base/clock.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { jsonSchemaOf, schemaComment } from './editor-schema.ts';
import { checkEntry, readEntry, refusalOf, type Named } from './entry-file.ts';
import type { Findings, Kind, Steward } from './kind.ts';
import type { Registry } from './registry.ts';
import { rewrite } from './rewrite.ts';

const TEST_TIMEOUT_SECS = 120;

export interface KindView {
  readonly unit: string;
  readonly title: string;
  readonly noun: string;
  readonly folder: string;
  /** The JSON Schema of an entry as it is written. */
  readonly schema: Readonly<Record<string, unknown>>;
  /** The fields to show when asking for approval; absent for a kind without trust. */
  readonly approvalCovers?: readonly string[];
}

export type TestResult =
  | ({ readonly ok: true; readonly latencyMs: number } & Findings)
  | { readonly ok: false; readonly error: string };

/** A kind with its registry and steward, and what can be done with an entry that is not saved. */
export class OpenKind<Entry extends Named> implements AsyncDisposable {
  readonly kind: Kind<Entry, never>;
  readonly registry: Registry<Entry>;
  readonly steward: Steward<Entry>;
  readonly #clock: Clock;
  readonly #tests = new Map<AbortController, Promise<unknown>>();

  constructor(
    kind: Kind<Entry, never>,
    registry: Registry<Entry>,
    steward: Steward<Entry>,
    clock: Clock,
  ) {
    this.kind = kind;
    this.registry = registry;
    this.steward = steward;
    this.#clock = clock;
  }

  view(): KindView {
    const { unit, title, noun, runs } = this.kind;
    const schema = jsonSchemaOf(this.kind.schema);
    const approvalCovers = schema.properties?.trust ? [...runs, 'grants'] : undefined;
    return { unit, title, noun, folder: this.registry.folder, schema, approvalCovers };
  }

  /** What a file's text says, with its name and without defaults. */
  parse(text: string, name: string): Record<string, unknown> {
    const reading = readEntry(text, name, this.kind.schema);
    if ('cause' in reading) throw refusalOf(reading);
    return { name, ...reading.written };
  }

  /** The text as a save of `draft` would leave it. The draft may be unfinished. */
  format(text: string, draft: object): string {
    return (text ? '' : schemaComment(this.kind.unit)) + rewrite(text, draft);
  }

  approve(draft: object): Promise<void> {
    return this.registry.approve(checkEntry(draft, this.kind.schema));
  }

  async test(draft: object, signal?: AbortSignal): Promise<TestResult> {
    const entry = checkEntry(draft, this.kind.schema);
    if (!this.registry.approvals.cover(entry)) {
      const rule = 'is not started or contacted until you approve it';
      throw new Refusal('denied', `${entry.name} is a community entry, and ${rule}.`);
    }
    const test = new AbortController();
    const late = new Error(`The test was not over within ${TEST_TIMEOUT_SECS} seconds.`);
    using _timer = this.#clock.after(TEST_TIMEOUT_SECS * 1000, () => test.abort(late));
    const began = this.#clock.monotonic();
    try {
      const finding = this.steward.test(entry, AbortSignal.any([test.signal, signal ?? []].flat()));
      this.#tests.set(test, finding);
      const findings = await finding;
      return { ...findings, ok: true, latencyMs: Math.round(this.#clock.monotonic() - began) };
    } catch (error) {
      return { ok: false, error: messageOf(test.signal.aborted ? test.signal.reason : error) };
    } finally {
      this.#tests.delete(test);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const test of this.#tests.keys()) test.abort(new Error('Flotilla quit.'));
    await Promise.allSettled(this.#tests.values());
  }
}
