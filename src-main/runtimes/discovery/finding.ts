import type { GateLevel } from '../../plane/member.ts';
import type { Introduction } from '../../sessions/driver.ts';
import type { FolderTrust, Login } from './vendor.ts';

export interface FoundProgram {
  readonly path: string;
  /** Absent if the program did not say. */
  readonly version?: string;
}

/** What one vendor has on this machine. */
export interface Finding {
  /** The preset's name. */
  readonly name: string;
  readonly title: string;
  readonly programName: string;
  /** The person's own copy, on the login shell's PATH. */
  readonly program?: FoundProgram;
  /** Flotilla's pinned copy, which is what sessions run. It shares the other's login. */
  readonly adapter: { readonly version: string; readonly installed: boolean };
  readonly login: Login;
  /** The names of keys in the environment that the agent does not get. */
  readonly strayKeys: readonly string[];
  /** `command` is absent while there is neither a program nor an adapter to run. */
  readonly signIn: { readonly command?: string; readonly advice: string };
  /** The variable in which an entry gives it an API key, if a key is all that it needs. */
  readonly keyVariable?: string;
  readonly trust?: FolderTrust;
  readonly caution?: string;
}

/** What came of starting an agent without prompting it. */
export type Trial =
  | {
      readonly ok: true;
      readonly version?: string;
      readonly capabilities: readonly string[];
      readonly options: Introduction['options'];
      readonly gate: GateLevel;
      readonly gateNote?: string;
      readonly payer?: string;
    }
  | { readonly ok: false; readonly cause: string };
