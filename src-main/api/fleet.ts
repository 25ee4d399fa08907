import type { Home } from '../base/home.ts';
import type { Api, ApiClient } from './index.ts';

export interface FleetOptions {
  readonly home: Home;
  readonly env: NodeJS.ProcessEnv;
  /** Overrides the port in `listen`. */
  readonly port?: number;
  /** Read in place of the workspace's `cp.toml`. */
  readonly configFile?: string;
  /** Whether `allow_insecure_bind` is honoured. */
  readonly allowRemote: boolean;
}

/** A running fleet, as the entries hand it to the window or the command line. */
export interface Fleet {
  readonly api: Api;
  /** The API in this process, called as the operator. */
  readonly operator: ApiClient;
  /** Drains the wire, ends every session's processes, and stores what is left. */
  stop(): Promise<void>;
}

/** Refuses a home that is in use or invalid settings. A taken port shows in the status instead. */
export type StartFleet = (options: FleetOptions) => Promise<Fleet>;
