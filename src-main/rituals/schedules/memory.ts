import { z } from 'zod';

/** What a schedule remembers across restarts. */
export const memorySchema = z.object({
  /** Its `schedule` and `timezone`. Slots from before they changed are not owed. */
  rule: z.string(),
  /** Every slot up to here is accounted for. */
  since: z.number(),
  failures: z.number(),
  /** The run whose result the person has yet to see. */
  unread: z.string().optional(),
  /** While it is stopped: the one run that stands for all its slots since, and the first of them. */
  skipping: z.object({ id: z.string(), first: z.number() }).optional(),
});

export type Memory = z.output<typeof memorySchema>;
