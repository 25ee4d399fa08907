import { expect } from 'vitest';
import type { TestFleet } from '../support/fleet.ts';

export async function create({ rest }: Pick<TestFleet, 'rest'>, unit: string, entry: object) {
  const { status, body } = await rest('POST', `/${unit}`, entry);
  expect(status, JSON.stringify(body)).toBeLessThan(300);
}

/** Waits for a delegation to end, and gives its record. */
export async function outcomeOf({ operator }: Pick<TestFleet, 'operator'>, id: string) {
  const record = () => operator.delegations.get({ id });
  await expect.poll(record).toHaveProperty('endedAt', expect.any(Number));
  return record();
}
