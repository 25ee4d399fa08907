import { z } from 'zod';
import type { Limits } from '../gate/budget.ts';

export function limitsField(defaults: Limits): z.ZodType<Limits, Partial<Limits> | undefined> {
  return z
    .strictObject({
      fanOut: z.int().positive().default(defaults.fanOut).describe('Delegations in one turn.'),
      sessions: z.int().positive().default(defaults.sessions).describe('Sessions at once.'),
      calls: z.int().positive().default(defaults.calls).describe('Tool calls.'),
      timeSecs: z
        .number()
        .positive()
        .default(defaults.timeSecs)
        .describe('Seconds of work, not counting holds.'),
      tokens: z
        .int()
        .positive()
        .default(defaults.tokens)
        .describe('Tokens, as the agents report them.'),
      costUsd: z
        .number()
        .positive()
        .default(defaults.costUsd)
        .describe('US dollars, as the agents report them.'),
    })
    .prefault({});
}
