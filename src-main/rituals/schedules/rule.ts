import { Cron } from 'croner';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;

/** When a schedule fires. Times are milliseconds since the epoch. */
export class Rule {
  /** For a schedule that is one ISO time. */
  readonly once?: number;
  readonly #cron: Cron;

  /** Throws if it is neither cron with five or six fields nor an ISO time. */
  constructor(schedule: string, timezone?: string) {
    const text = schedule.trim().replace(/\s+/g, ' ');
    const [, date, time, offset = ''] = ISO_TIME.exec(text) ?? [];
    if (date === undefined && !/^(\S+ ){4,5}\S+$|^@[a-z]+$/i.test(text)) {
      throw new Error('expected five or six cron fields, or a time such as 2030-01-31T09:00');
    }
    this.#cron = new Cron(date ? `${date}T${time ?? ''}${offset.toUpperCase()}` : text, {
      timezone,
    });
    this.once = this.#cron.getOnce()?.getTime();
  }

  /** The first slot after a time. */
  next(after: number): number | undefined {
    return this.#cron.nextRun(new Date(after))?.getTime();
  }

  /** The last slot up to `now`, given one that is due. It takes few steps after any sleep. */
  latest(due: number, now: number): number {
    let latest = due;
    for (let span = now - due; span >= 1000; span /= 2) {
      const later = this.next(now - span);
      if (later !== undefined && later <= now) latest = Math.max(latest, later);
    }
    for (
      let later = this.next(latest);
      later !== undefined && later <= now;
      later = this.next(later)
    ) {
      latest = later;
    }
    return latest;
  }
}
