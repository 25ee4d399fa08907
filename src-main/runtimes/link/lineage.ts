import type { Delegation, DelegationRequest } from '../../plane/delegation.ts';
import type { WorkOrder } from './messages.ts';

type Lineage = Pick<WorkOrder, 'from' | 'fromType' | 'above' | 'depth'>;

/** How the other machines name something of this one. */
export function at(name: string, machine: string): string {
  return `${name}@${machine}`;
}

export function lineageOf({ initiator, chain, depth }: Delegation): Lineage {
  const type = initiator.agent?.type;
  return {
    from: initiator.id,
    fromType: type === 'observer' ? undefined : type,
    above: chain.slice(0, -1),
    depth: depth - (type ? 1 : 0),
  };
}

/**
 * Puts a chain in this machine's terms, so that a cycle shows as a name that comes twice.
 * The initiator always bears the sender's name, whatever it claims.
 */
export function inherit(
  { from, fromType, above, depth }: Lineage,
  machines: { readonly here: string; readonly there: string },
): Pick<DelegationRequest, 'initiator' | 'above'> {
  const ours = at('', machines.here);
  const localised = (id: string): string => {
    if (id.endsWith(ours)) return id.slice(0, -ours.length);
    return id.includes('@') ? id : at(id, machines.there);
  };
  return {
    initiator: { id: at(from, machines.there), agent: fromType && { type: fromType } },
    above: { chain: above.map(localised), depth },
  };
}
