import type { RetentionLimits } from '../history/messages.ts';
import { LOCAL_NAMESPACE, type Identity } from '../plane/identity.ts';
import type { NamespacePolicy, Policy } from '../plane/policy.ts';
import type { SettingsDocument } from './settings-schema.ts';

/** What `cp.toml` says. `cp.toml.example` gives the reason for each bound. */
export interface Settings {
  readonly listen: { readonly host: string; readonly port: number };
  readonly allowInsecureBind: boolean;
  readonly heartbeatIntervalSecs: number;
  readonly leaseExpirySecs: number;
  readonly registerTimeoutSecs: number;
  readonly writeTimeoutSecs: number;
  readonly shutdownDrainSecs: number;
  readonly maxFrameBytes: number;
  readonly maxOutboundQueueBytes: number;
  readonly maxConnectionsPerIdentity: number;
  readonly defaultCapacityCap: number;
  readonly maxEventExcerptBytes: number;
  readonly maxObserversPerNamespace: number;
  readonly historyLimits: RetentionLimits;
  readonly identities: readonly (Identity & { readonly key: string })[];
  readonly policy: Policy;
}

/** Read `current` at each use: it is replaced when the file changes. */
export interface LiveSettings {
  readonly current: Settings;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const MIB = 1024 * 1024;

const NAMESPACE_DEFAULTS: NamespacePolicy = {
  maxDepth: 1,
  allowWorkerInitiation: false,
  requireParent: false,
  metadataOnly: false,
};

const LOCAL_DEFAULTS: NamespacePolicy = {
  maxDepth: 3,
  allowWorkerInitiation: true,
  requireParent: true,
  metadataOnly: false,
};

export function settingsOf(document: SettingsDocument): Settings {
  return {
    listen: document.listen,
    allowInsecureBind: document.allow_insecure_bind,
    heartbeatIntervalSecs: document.heartbeat_interval_secs,
    leaseExpirySecs: document.lease_expiry_secs,
    registerTimeoutSecs: document.register_timeout_secs,
    writeTimeoutSecs: document.write_timeout_secs,
    shutdownDrainSecs: document.shutdown_drain_secs,
    maxFrameBytes: document.max_frame_bytes,
    maxOutboundQueueBytes: document.max_outbound_queue_bytes,
    maxConnectionsPerIdentity: document.max_connections_per_identity,
    defaultCapacityCap: document.default_max_delegated_sessions_cap,
    maxEventExcerptBytes: document.max_event_excerpt_bytes,
    maxObserversPerNamespace: document.max_observers_per_namespace,
    historyLimits: {
      maxAgeMs: document.history_max_days * DAY_MS,
      maxBytes: document.history_max_mib * MIB,
    },
    identities: document.agents.map(({ max_delegated_sessions_cap: capacityCap, ...identity }) => ({
      ...identity,
      capacityCap,
    })),
    policy: policyOf(document),
  };
}

function policyOf(document: SettingsDocument): Policy {
  const namespaces = new Map<string, NamespacePolicy>();
  for (const [name, table] of Object.entries(document.namespaces)) {
    const defaults = defaultsFor(name);
    namespaces.set(name, {
      maxDepth: table.max_depth ?? defaults.maxDepth,
      allowWorkerInitiation: table.allow_worker_initiation ?? defaults.allowWorkerInitiation,
      requireParent: table.require_parent ?? defaults.requireParent,
      metadataOnly: table.metadata_only ?? defaults.metadataOnly,
      maxInflight: table.max_inflight_delegations,
    });
  }
  return {
    maxPromptBytes: document.max_prompt_bytes,
    maxResultBytes: document.max_result_bytes,
    maxReasonBytes: document.max_event_excerpt_bytes,
    maxDeadlineSecs: document.max_deadline_secs,
    maxInflight: document.max_inflight_delegations,
    maxQueued: document.max_queued_delegations,
    namespace: (name) => namespaces.get(name) ?? defaultsFor(name),
  };
}

function defaultsFor(namespace: string): NamespacePolicy {
  return namespace === LOCAL_NAMESPACE ? LOCAL_DEFAULTS : NAMESPACE_DEFAULTS;
}
