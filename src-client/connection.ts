import { FleetError } from './errors.ts';
import { Rpc } from './rpc.ts';
import { methodOf, type Settings } from './settings.ts';
import type { Extension } from './types.ts';

const REGISTER_TIMEOUT_SECS = 10;
const MAX_HEARTBEAT_SECS = 60;

interface Ack {
  readonly heartbeat_interval_secs: number;
  readonly lease_expiry_secs: number;
  readonly extensions?: readonly string[];
}

/** One registration, and its lease. */
export class Connection {
  readonly rpc: Rpc;
  readonly #settings: Settings;
  #granted: readonly string[] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.rpc = new Rpc(settings.url, settings.key);
  }

  async register(): Promise<void> {
    const { rpc } = this;
    const timer = setTimeout(
      () => this.#silent(REGISTER_TIMEOUT_SECS),
      REGISTER_TIMEOUT_SECS * 1000,
    );
    try {
      const ack = await rpc.request<Ack>('cp/register', this.#settings.registration);
      this.#granted = ack.extensions ?? [];
      this.#keepLease(ack);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Whether the server has it. To use one unasked is a mistake that must not pass silently. */
  has(extension: Extension): boolean {
    if (this.#settings.extensions.includes(extension)) {
      return this.#granted.includes(methodOf(extension));
    }
    throw new FleetError(`To use this, join with extensions: ['${extension}'].`);
  }

  /** The replies to heartbeats are the only sign that the server is still there. */
  #keepLease({ heartbeat_interval_secs: interval, lease_expiry_secs: lease }: Ack): void {
    const { rpc } = this;
    const everySecs = Math.min(interval || Infinity, lease / 2, MAX_HEARTBEAT_SECS);
    let unanswered = 0;
    const timer = setInterval(() => {
      if (unanswered++ * everySecs >= lease) return this.#silent(lease);
      rpc.request('cp/heartbeat', { instance_id: this.#settings.instanceId }).then(
        () => (unanswered = 0),
        () => undefined,
      );
    }, everySecs * 1000);
    void rpc.closed.then(() => clearInterval(timer));
  }

  #silent(seconds: number): void {
    this.rpc.fail(new FleetError(`${this.#settings.url.host} did not answer for ${seconds} s.`));
  }
}
