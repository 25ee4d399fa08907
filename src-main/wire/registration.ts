import type { Identity } from '../plane/identity.ts';
import type { Profile } from '../plane/member.ts';
import { CODES, WireError, type Envelope } from './envelope.ts';
import { CHECKPOINT, EXTENSIONS } from './extensions.ts';
import { parseParams, registerParams } from './params.ts';
import type { Settings } from './settings.ts';

const PROTOCOL_VERSION = 1;

export interface Registration {
  readonly profile: Profile;
  /** Those that it asked for and gets. */
  readonly extensions: readonly string[];
  readonly ack: object;
}

/** Judges a connection's first request. The order of the checks is part of the wire contract. */
export function register(
  { method, params }: Envelope,
  identity: Identity,
  settings: Settings,
  observerCount: number,
): Registration {
  if (method !== 'cp/register') {
    throw new WireError(CODES.notRegistered, 'the first request must be cp/register');
  }
  const claims = parseParams(registerParams, params);
  if (claims.protocol_version !== PROTOCOL_VERSION) {
    throw new WireError(CODES.unsupportedVersion, `protocol_version must be ${PROTOCOL_VERSION}`);
  }
  const { namespace, name, type } = claims;
  if (namespace !== identity.namespace || name !== identity.name || type !== identity.type) {
    const claim = `${type} ${namespace}/${name}`;
    throw new WireError(CODES.identityMismatch, `this key does not belong to ${claim}`);
  }
  if (claims.instance_id.trim() === '') {
    throw new WireError(CODES.invalidParams, 'invalid params: instance_id is blank');
  }
  if (type === 'observer' && observerCount >= settings.maxObserversPerNamespace) {
    const bound = `max_observers_per_namespace = ${settings.maxObserversPerNamespace}`;
    throw new WireError(CODES.saturated, `${bound} is reached`);
  }

  const cap = identity.capacityCap ?? settings.defaultCapacityCap;
  const capacity = Math.min(claims.max_delegated_sessions, cap);
  const { instance_id: instanceId, labels } = claims;
  const extensions = EXTENSIONS.filter((method) => claims.extensions?.includes(method));
  const gate = extensions.includes(CHECKPOINT) ? 'asked-calls' : 'none';
  return {
    extensions,
    profile: { namespace, name, type, kind: 'dial-in', instanceId, labels, capacity, gate },
    ack: {
      protocol_version: PROTOCOL_VERSION,
      heartbeat_interval_secs: settings.heartbeatIntervalSecs,
      lease_expiry_secs: settings.leaseExpirySecs,
      effective_max_delegated_sessions: capacity,
      extensions: extensions.length > 0 ? extensions : undefined,
    },
  };
}
