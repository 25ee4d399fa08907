import type { GateLevel } from '../../../plane/member.ts';
import type { Vendor } from '../../discovery/vendor.ts';

/** What is particular to one vendor's agent. Its pins are in `resources/adapters/NAME/`. */
export interface Preset {
  readonly title: string;
  readonly adapter: {
    readonly package: string;
    /** The script to run, inside the package. */
    readonly script: string;
    readonly args: readonly string[];
  };
  readonly gate: GateLevel;
  /** The user's variables that it needs to find its own settings and login. Never a key. */
  readonly inherit: readonly RegExp[];
  readonly env: Readonly<Record<string, string>>;
  /** Sent as `_meta` whenever a conversation is opened or restored. */
  readonly sessionMeta: Readonly<Record<string, unknown>>;
  /** Config options that apply unless the entry sets its own. */
  readonly options: Readonly<Record<string, string>>;
  /** Who pays, until the agent has said so itself. */
  readonly expectedPayer: string;
  /** What to do when the agent is not signed in. */
  readonly signIn: string;
  readonly discovery: Vendor;
}
