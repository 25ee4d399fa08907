import { differs } from '../base/raises.ts';
import { logicalId } from '../plane/identity.ts';
import type { Raise } from '../registry/consent.ts';
import type { ParsedSettings } from './settings-parser.ts';

interface Setting {
  readonly value: unknown;
  /** Grows with what the value allows. Without it, any new value may allow more. */
  readonly reach?: number;
  readonly secret?: boolean;
}

const BOUND = /^(default_)?max_/;

/** The keys that differ between two versions of `cp.toml`, and those that give more rights. */
export function changesBetween(
  before: ParsedSettings,
  after: ParsedSettings,
): { fields: string[]; raised: Raise[] } {
  const namespaces = Object.keys({ ...before.document.namespaces, ...after.document.namespaces });
  const [old, now] = [flatten(before, namespaces), flatten(after, namespaces)];
  const fields = Object.keys({ ...old, ...now }).filter((field) =>
    differs(old[field]?.value, now[field]?.value),
  );
  const raised = fields.flatMap((field) => {
    const [from, to] = [old[field], now[field]];
    if (!to || (to.reach !== undefined && to.reach <= (from?.reach ?? Infinity))) return [];
    return [{ field, before: from?.value, after: to.value, secret: to.secret }];
  });
  return { fields, raised };
}

function flatten(
  { document, settings }: ParsedSettings,
  namespaces: readonly string[],
): Record<string, Setting> {
  const flat: Record<string, Setting> = {
    listen: { value: document.listen },
    allow_insecure_bind: allows(document.allow_insecure_bind),
  };
  for (const [key, value] of Object.entries(document)) {
    if (typeof value !== 'number') continue;
    // Keeping less history erases the record of what agents did.
    if (key.startsWith('history_')) flat[key] = { value, reach: -value };
    else flat[key] = { value, reach: BOUND.test(key) ? value : 0 };
  }
  for (const identity of settings.identities) {
    const at = `agents.${logicalId(identity)}`;
    flat[`${at}.key`] = { value: identity.key, secret: true };
    flat[`${at}.type`] = { value: identity.type };
    flat[`${at}.max_delegated_sessions_cap`] = bounds(
      identity.capacityCap,
      settings.defaultCapacityCap,
    );
  }
  for (const name of namespaces) {
    const [at, policy] = [`namespaces.${name}`, settings.policy.namespace(name)];
    flat[`${at}.max_depth`] = bounds(policy.maxDepth);
    flat[`${at}.max_inflight_delegations`] = bounds(policy.maxInflight);
    flat[`${at}.allow_worker_initiation`] = allows(policy.allowWorkerInitiation);
    flat[`${at}.require_parent`] = forbids(policy.requireParent);
    flat[`${at}.metadata_only`] = forbids(policy.metadataOnly);
  }
  return flat;
}

function bounds(value: number | undefined, otherwise = Infinity): Setting {
  return { value, reach: value ?? otherwise };
}

function allows(value: boolean): Setting {
  return { value, reach: Number(value) };
}

function forbids(value: boolean): Setting {
  return { value, reach: -Number(value) };
}
