import type { z } from 'zod';
import type { Trusting } from '../base/fields.ts';
import type { Raises } from '../base/raises.ts';
import type { Named } from './entry-file.ts';
import type { Registry } from './registry.ts';

/**
 * All that is particular to one registry. Listed in `kinds.ts`, a kind gets its folder, its REST
 * routes, its JSON Schema, its place in the Console, trust, consent and history.
 *
 * `Needs` is what its steward takes from the parts that `fleet.ts` hands to `Registries.open`.
 */
export interface Kind<
  Entry extends Named,
  Needs = unknown,
  Live extends Steward<Entry> = Steward<Entry>,
> {
  /** The folder in the workspace, and the path under `/api`. */
  readonly unit: string;
  /** A heading, such as "MCP servers". */
  readonly title: string;
  /** One entry in a sentence, such as "MCP server". */
  readonly noun: string;
  /** Strict objects made of `base/fields.ts`, with a description on it and on each field. */
  readonly schema: z.ZodType<Entry>;
  /**
   * The fields that decide what is run or contacted: command, URL, env, cwd, headers and the like.
   * Any change to one voids approval, and needs consent if made in the file while an agent works.
   */
  readonly runs: readonly (keyof Entry & string)[];
  /** The fields that need consent only when raised. `enabled`, `trust` and `grants` are known. */
  readonly rights?: { readonly [Field in keyof Entry]?: Raises<Entry[Field]> };
  /** If the entry joins the roster, its `namespace/name`: its recent runs then come from history. */
  memberOf?(entry: Entry): string;
  /** Called once. The steward is disposed of before its registry. */
  readonly open: (parts: Needs & KindParts<Entry>) => Live;
}

export interface KindParts<Entry extends Named> {
  /**
   * `entries()` holds only what is in force: valid, enabled, approved and consented to. Read it at
   * once and on each `registry.changed`. An entry stays the same object until its meaning changes.
   */
  readonly registry: Registry<Entry>;
  /**
   * Fills in `${secret:NAME}` and `${VAR}`, or refuses if the entry lacks the `secrets` grant.
   * Variables come from `env`, by default Flotilla's own environment.
   */
  readonly expandFor: (entry: Named & Trusting, text: string, env?: NodeJS.ProcessEnv) => string;
}

/** Brings a kind's entries to life. When a status changes, it emits `registry.status`. */
export interface Steward<Entry> extends AsyncDisposable {
  /**
   * Really connects, changes nothing, and leaves nothing running. The entry is valid and approved,
   * but perhaps unsaved. A failure is thrown, with a message that names the cause.
   */
  test(entry: Entry, signal: AbortSignal): Promise<Findings>;
  /** What is already known of an entry in force; it contacts nothing. */
  statusOf(name: string): EntryStatus;
}

/** What a test found. All of it is text from outside. */
export interface Findings {
  /** Such as name, version and protocol. */
  readonly facts: readonly { readonly label: string; readonly value: string }[];
  readonly groups: readonly FindingGroup[];
}

export interface FindingGroup {
  /** Such as "Skills", "Tools" or "Capabilities". */
  readonly title: string;
  /** The entry's fields, as dotted paths, for which a form offers these items' ids. */
  readonly fields?: readonly string[];
  readonly items: readonly {
    readonly id: string;
    readonly title?: string;
    readonly description?: string;
  }[];
}

export interface EntryStatus {
  /** `unknown` until it has been tried. */
  readonly reachability: 'reachable' | 'unreachable' | 'unknown';
  readonly latencyMs?: number;
  readonly lastError?: string;
  /** Newest first. For a kind without `memberOf`, such as a server's last few calls. */
  readonly runs?: readonly Run[];
}

export interface Run {
  readonly id: string;
  /** A delegation's status, such as `running`, `completed` or `failed`. */
  readonly status: string;
  readonly at: number;
  readonly durationMs?: number;
  /** Such as a tool's name. */
  readonly title?: string;
  readonly session?: string;
}

declare module '../base/bus.ts' {
  interface Events {
    /** What {@link Steward.statusOf} says has changed. */
    'registry.status': { readonly unit: string };
  }
}
