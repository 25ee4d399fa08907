import { roundTrip } from './round-trip.ts';
import type { Scenario } from './scenario.ts';

export const SCENARIOS: readonly Scenario[] = [roundTrip];
