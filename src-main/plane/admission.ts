import { newId } from '../base/ids.ts';
import { Refusal } from '../base/refusal.ts';
import { exceedsBytes } from '../base/truncate.ts';
import type { Delegation, DelegationRequest } from './delegation.ts';
import type { Ledger } from './ledger.ts';
import type { Member } from './member.ts';
import type { NamespacePolicy, Policy } from './policy.ts';
import type { Roster } from './roster.ts';
import type { Rules } from './rules.ts';
import { requireTarget } from './selection.ts';

/** While other namespaces have agents, one leaves them this share of the in-flight limit. */
const SHARE_RESERVED_FOR_OTHERS = 1 / 8;

export interface Situation {
  readonly roster: Roster;
  readonly ledger: Ledger;
  readonly policy: Policy;
  readonly now: number;
}

/**
 * Judges a request, changing nothing. The order of the checks is part of the wire contract,
 * since the first failure decides the error code.
 */
export function admit(
  request: DelegationRequest,
  rules: Rules,
  situation: Situation,
): { delegation: Delegation; member: Member } {
  const { initiator, namespace, target, prompt, session, brief } = request;
  const { roster, ledger, policy, now } = situation;
  const local = policy.namespace(namespace);

  checkRoom(request, local, situation);
  const parent = request.parent ?? claimedParent(request, ledger);
  const above = parent ?? request.above;
  const chain = above ? [...above.chain, initiator.id] : [initiator.id];
  const member = requireTarget(roster, { namespace, target, chain, session, brief }, rules);
  const id = newId();
  const delegation: Delegation = {
    id,
    alias: request.alias ?? id,
    namespace,
    initiator,
    target,
    prompt,
    brief,
    parent,
    rootId: parent?.rootId ?? id,
    chain,
    depth: (above?.depth ?? 0) + (initiator.agent ? 1 : 0),
    createdAt: now,
    admission: 0,
    to: member.id,
    status: 'queued',
    // Every field is set here, so that all delegations share one shape on the hot path.
    member: undefined,
    session,
    deadline: request.deadline,
    timeUpAt: undefined,
    startedAt: undefined,
    endedAt: undefined,
    outcome: undefined,
  };
  checkLineage(delegation, local, rules);
  checkDeadline(delegation, situation);
  const objection = member.runtime.objection?.(delegation);
  if (objection) throw objection;
  return { delegation, member };
}

function checkRoom(
  { namespace, prompt, alias }: DelegationRequest,
  local: NamespacePolicy,
  { roster, ledger, policy }: Situation,
): void {
  if (exceedsBytes(prompt, policy.maxPromptBytes)) {
    throw new Refusal('invalid', `prompt is over max_prompt_bytes = ${policy.maxPromptBytes}`);
  }
  if (alias !== undefined && ledger.find(namespace, alias)) {
    throw new Refusal('conflict', `delegation ${alias} is already in flight`);
  }
  if (ledger.size >= policy.maxInflight) {
    throw new Refusal('saturated', `max_inflight_delegations = ${policy.maxInflight} is reached`);
  }
  const reserve = Math.floor(policy.maxInflight * SHARE_RESERVED_FOR_OTHERS);
  const share = local.maxInflight ?? policy.maxInflight - reserve;
  if (ledger.sizeOf(namespace) < share) return;
  if (local.maxInflight !== undefined || roster.namespaces().length > 1) {
    const bound = `its share of max_inflight_delegations, ${share}`;
    throw new Refusal('saturated', `namespace ${namespace} has reached ${bound}`);
  }
}

function claimedParent(request: DelegationRequest, ledger: Ledger): Delegation | undefined {
  const { parentAlias, parentAdmission } = request;
  if (parentAlias === undefined) {
    if (parentAdmission === undefined) return undefined;
    throw new Refusal('invalid', 'parent_admission is given without parent_delegation_id');
  }
  if (parentAdmission === undefined) {
    throw new Refusal('invalid', 'parent_delegation_id requires parent_admission');
  }
  const parent = ledger.find(request.namespace, parentAlias);
  if (parent?.admission === parentAdmission && request.initiator.agent?.serving?.has(parent)) {
    return parent;
  }
  // One message for all three cases, so that it tells nothing about other agents' work.
  throw new Refusal('invalid', `parent ${parentAlias} is not in flight for this instance`);
}

function checkLineage(delegation: Delegation, local: NamespacePolicy, rules: Rules): void {
  const { initiator, namespace, depth, chain, to } = delegation;
  if (initiator.agent?.type === 'worker') {
    if (!local.allowWorkerInitiation) {
      throw new Refusal('denied', `workers may not initiate delegations in ${namespace}`);
    }
    if (local.requireParent && !delegation.parent && initiator.agent.serving?.size) {
      const remedy = 'name it with parent_delegation_id and parent_admission';
      throw new Refusal('invalid', `in ${namespace}, a worker that is serving work must ${remedy}`);
    }
  }
  if (depth > local.maxDepth) {
    throw new Refusal('denied', `depth ${depth} is over max_depth = ${local.maxDepth}`);
  }
  if (!rules.skipsIneligible && chain.includes(to)) {
    throw new Refusal('denied', `delegating to ${to} would make a cycle`);
  }
}

function checkDeadline({ deadline, parent }: Delegation, { policy, now }: Situation): void {
  if (deadline === undefined) return;
  if (deadline <= now) throw new Refusal('denied', 'deadline is in the past');
  if (Math.floor((deadline - now) / 1000) > policy.maxDeadlineSecs) {
    throw new Refusal('denied', `deadline is beyond max_deadline_secs = ${policy.maxDeadlineSecs}`);
  }
  if (deadline > (parent?.deadline ?? Infinity)) {
    throw new Refusal('denied', "deadline is beyond the parent's remaining budget");
  }
}
