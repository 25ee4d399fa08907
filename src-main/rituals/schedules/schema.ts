import { z } from 'zod';
import { anyCase, entryFields, name } from '../../base/fields.ts';
import { messageOf } from '../../base/refusal.ts';
import { isOneJob, jobFields, ONE_JOB } from '../job.ts';
import { Rule } from './rule.ts';

export const UNIT = 'schedules';

export const scheduleSchema = z
  .strictObject({
    ...entryFields,
    schedule: z
      .string()
      .describe('Cron with five or six fields, such as "0 2 * * *", or one ISO time.')
      .meta({ rule: true }),
    timezone: z
      .string()
      .refine(isTimeZone, 'expected a name such as Europe/Berlin')
      .optional()
      .describe("Such as Europe/Berlin. The default is this machine's."),
    ...jobFields,
    missed: anyCase(['run-once', 'skip'])
      .default('run-once')
      .describe('For slots that pass while Flotilla is asleep or off.'),
    overlap: anyCase(['skip', 'queue'])
      .default('skip')
      .describe('For a slot that comes while the last run is still going.'),
    deliver: anyCase(['inbox', 'notification', 'none'])
      .default('inbox')
      .describe('Where the result goes. History always has it.'),
    channel: name
      .optional()
      .describe('A channel that gets the result too.')
      .meta({ namesFrom: ['channels'] }),
    maxFailures: z
      .int()
      .positive()
      .default(3)
      .describe('After this many failures in a row, it stops and tells you.'),
  })
  .refine(isOneJob, `a schedule ${ONE_JOB}`)
  .superRefine(({ schedule, timezone }, context) => {
    try {
      const rule = new Rule(
        schedule,
        timezone !== undefined && isTimeZone(timezone) ? timezone : undefined,
      );
      if (rule.once === undefined && rule.next(0) === undefined)
        throw new Error('no date matches it');
    } catch (error) {
      context.addIssue({
        code: 'custom',
        path: ['schedule'],
        message: messageOf(error).replace(/^Cron\w*: /, ''),
      });
    }
  })
  .describe('Work that starts at set times.');

export type Schedule = z.output<typeof scheduleSchema>;

const knownZones = new Set<string>();

/** Asking `Intl` is slow, and a thousand schedules share a few zones. */
function isTimeZone(timeZone: string): boolean {
  try {
    if (!knownZones.has(timeZone)) new Intl.DateTimeFormat('en', { timeZone });
    knownZones.add(timeZone);
    return true;
  } catch {
    return false;
  }
}
