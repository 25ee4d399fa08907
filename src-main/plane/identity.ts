export const ROLES = ['primary', 'worker', 'observer'] as const;
export type Role = (typeof ROLES)[number];

export const LOCAL_NAMESPACE = 'local';

/** Who a key belongs to. */
export interface Identity {
  readonly namespace: string;
  readonly name: string;
  readonly type: Role;
  /** The most delegations that one of its instances may serve at once. */
  readonly capacityCap?: number;
}

export function logicalId({ namespace, name }: Pick<Identity, 'namespace' | 'name'>): string {
  return `${namespace}/${name}`;
}
