import type { Environment } from '../../base/process/environment.ts';

export type LoginKind = 'account' | 'api-key' | 'cloud' | 'none' | 'unknown';

export interface Login {
  readonly kind: LoginKind;
  /** Who pays, in Flotilla's words: nothing in it comes from the vendor's files. */
  readonly payer: string;
  /** The agent uses it even when its entry gives it an API key. */
  readonly outranksKey?: boolean;
}

/** A trace that a login leaves on the disk. */
export interface LoginSign extends Login {
  readonly file: string;
  /** A dotted path in the file's JSON that must hold something. Without it, the file will do. */
  readonly field?: string;
  readonly equals?: string;
}

/** What trusting the working folder means to a vendor's agent. */
export interface FolderTrust {
  /** An entry makes the choice by setting this to `true`. */
  readonly variable: string;
  readonly allows: string;
  /** What does not work without it. */
  readonly without: string;
}

/** What it takes to find one vendor's agent on a machine and to sign in to it. */
export interface Vendor {
  /** The name of the vendor's own program. */
  readonly program: string;
  /** In the vendor's order of precedence: the first that is found tells who pays. */
  readonly logins: (home: string, env: Environment) => readonly LoginSign[];
  readonly signIn: {
    readonly args: readonly string[];
    /** What makes the adapter act as the vendor's program, where that is not installed. */
    readonly throughAdapter: readonly string[];
    /** What to do once the command runs. */
    readonly advice: string;
  };
  /** The variables that it would take a key from, if it were given them. */
  readonly strayKeys: readonly string[];
  /** The one in which an entry gives it a key, if that is all that it needs. */
  readonly keyVariable?: string;
  readonly trust?: FolderTrust;
  /** Where there is no such choice: what it takes from a folder without asking. */
  readonly caution?: string;
}
