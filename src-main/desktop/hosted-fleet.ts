import type { Api, ApiClient } from '../api/index.ts';
import type { Home } from '../base/home.ts';

/** What the desktop needs of the fleet that runs in its process. */
export interface HostedFleet {
  readonly api: Api;
  readonly operator: ApiClient;
  stop(): Promise<void>;
}

export type StartFleet = (options: {
  readonly home: Home;
  readonly env: NodeJS.ProcessEnv;
  readonly port?: number;
  readonly allowRemote: false;
}) => Promise<HostedFleet>;
