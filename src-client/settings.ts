import { randomUUID } from 'node:crypto';
import { FleetError } from './errors.ts';
import type { Extension, WorkerOptions } from './types.ts';

const DEFAULT_URL = 'ws://127.0.0.1:9800/cp';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface Settings {
  readonly url: URL;
  readonly key: string;
  readonly instanceId: string;
  readonly extensions: readonly Extension[];
  /** The params of `cp/register`. */
  readonly registration: object;
}

/** An extension is asked for by the name of its method. */
export function methodOf(extension: Extension): string {
  return `flotilla/${extension}`;
}

export function settingsOf(type: 'primary' | 'worker', options: WorkerOptions): Settings {
  const { labels, capacity, extensions = [] } = options;
  const instanceId = randomUUID();
  return {
    url: urlOf(options),
    key: required(options, 'key'),
    instanceId,
    extensions,
    registration: {
      protocol_version: 1,
      namespace: given(options, 'namespace') ?? 'local',
      name: required(options, 'name'),
      type,
      instance_id: instanceId,
      labels,
      max_delegated_sessions: capacity,
      extensions: extensions.length > 0 ? extensions.map(methodOf) : undefined,
    },
  };
}

type Field = 'url' | 'key' | 'name' | 'namespace';

function variableOf(field: Field): string {
  return `FLOTILLA_${field.toUpperCase()}`;
}

/** A variable is trimmed, as a file saved with CRLF leaves a carriage return in it. */
function given(options: WorkerOptions, field: Field): string | undefined {
  const value = options[field] ?? process.env[variableOf(field)]?.trim();
  return value === '' ? undefined : value;
}

function required(options: WorkerOptions, field: Field): string {
  const value = given(options, field);
  if (value !== undefined) return value;
  const remedy = "Flotilla's Keys screen gives the line that sets it";
  throw new FleetError(`The agent has no ${field}: ${variableOf(field)} is not set. ${remedy}.`);
}

function urlOf(options: WorkerOptions): URL {
  const typed = given(options, 'url') ?? DEFAULT_URL;
  const url = URL.parse(typed);
  if (url?.protocol !== 'ws:' && url?.protocol !== 'wss:') {
    throw new FleetError(`The address must look like ${DEFAULT_URL}, and is ${typed}.`);
  }
  if (url.protocol === 'ws:' && !LOOPBACK.test(url.hostname) && !options.allowInsecure) {
    const remedy = 'Use wss://, or allow an insecure connection';
    throw new FleetError(`ws:// would send the key to ${url.hostname} unencrypted. ${remedy}.`);
  }
  return url;
}
