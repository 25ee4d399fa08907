import { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import { newId } from '../base/ids.ts';
import { Refusal } from '../base/refusal.ts';
import { breakpointSchema, type Breakpoint } from './breakpoint.ts';

const MAX_BREAKPOINTS = 200;

const grantSchema = z.object({ id: z.string(), agent: z.string(), covers: z.string() });
export type Grant = z.output<typeof grantSchema>;

export const ordersSchema = z.object({
  breakpoints: z.array(breakpointSchema),
  grants: z.array(grantSchema),
});
type Orders = z.output<typeof ordersSchema>;
export const NO_ORDERS: Orders = { breakpoints: [], grants: [] };

interface OrderStore {
  readonly value: Orders;
  update(change: (orders: Orders) => Orders): Promise<void>;
}

/** What the person has said for good: where to stop, and what never to ask again. */
export class StandingOrders {
  readonly #store: OrderStore;
  readonly #bus: Bus;

  constructor(store: OrderStore, bus: Bus) {
    this.#store = store;
    this.#bus = bus;
  }

  get breakpoints(): readonly Breakpoint[] {
    return this.#store.value.breakpoints;
  }

  get grants(): readonly Grant[] {
    return this.#store.value.grants;
  }

  async addBreakpoint(condition: Omit<Breakpoint, 'id'>): Promise<Breakpoint> {
    const breakpoint = { ...condition, id: newId() };
    await this.#update((orders) => {
      if (orders.breakpoints.length >= MAX_BREAKPOINTS) {
        throw new Refusal('saturated', `There are ${MAX_BREAKPOINTS} breakpoints already.`);
      }
      return { ...orders, breakpoints: [...orders.breakpoints, breakpoint] };
    });
    return breakpoint;
  }

  allows(agent: string, covers: string): boolean {
    return this.grants.some((grant) => grant.agent === agent && grant.covers === covers);
  }

  async grant(agent: string, covers: string): Promise<void> {
    if (this.allows(agent, covers)) return;
    const grant = { id: newId(), agent, covers };
    await this.#update((orders) => ({ ...orders, grants: [...orders.grants, grant] }));
  }

  /** Removes the breakpoints and grants that are chosen, and says whether there were any. */
  async remove(chosen: (order: { id: string; session?: string }) => boolean): Promise<boolean> {
    if (![...this.breakpoints, ...this.grants].some(chosen)) return false;
    await this.#update(({ breakpoints, grants }) => ({
      breakpoints: breakpoints.filter((order) => !chosen(order)),
      grants: grants.filter((order) => !chosen(order)),
    }));
    return true;
  }

  async #update(change: (orders: Orders) => Orders): Promise<void> {
    await this.#store.update(change);
    this.#bus.emit('orders.changed', undefined);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    'orders.changed': undefined;
  }
}
