import type { Bus } from '../../base/bus.ts';
import type { Log } from '../../base/log.ts';
import { messageOf } from '../../base/refusal.ts';
import type { Questions } from '../../gate/questions.ts';
import type { History } from '../../history/history.ts';
import type { RitualRun } from '../../history/ritual-run.ts';
import type { Memory } from './memory.ts';
import type { Schedule } from './schema.ts';

/** A notification is an Inbox item that goes away by itself. */
const NOTIFICATION_SECS = 60;

export interface ReportsParts {
  readonly bus: Bus;
  readonly log: Log;
  readonly history: History;
  readonly questions: Questions;
}

declare module '../../base/bus.ts' {
  interface Commands {
    'command.channels.send': { readonly name: string; readonly text: string };
  }
}

interface Shown {
  readonly run?: string;
  readonly question: Disposable;
}

/** Tells the person of results, and of schedules that have stopped. Each schedule shows its latest only. */
export class Reports {
  readonly #parts: ReportsParts;
  readonly #remember: (name: string, change: Partial<Memory>) => void;
  readonly #results = new Map<string, Shown>();
  readonly #stops = new Map<string, Disposable>();

  constructor(parts: ReportsParts, remember: (name: string, change: Partial<Memory>) => void) {
    this.#parts = parts;
    this.#remember = remember;
  }

  report(schedule: Schedule, { failures, unread }: Memory, ended?: RitualRun): void {
    this.#showStop(schedule, failures);
    const run = ended?.id ?? unread;
    if (run === undefined || this.#results.get(schedule.name)?.run === run) return;
    this.#deliver(schedule, run, ended !== undefined).catch((error: unknown) => {
      this.#parts.log.warn({ err: error }, `cannot deliver the result of ${schedule.name}`);
    });
  }

  withdrawStop(name: string): void {
    this.#stops.get(name)?.[Symbol.dispose]();
    this.#stops.delete(name);
  }

  async #deliver({ name, deliver, channel }: Schedule, id: string, fresh: boolean): Promise<void> {
    const { history, questions, bus } = this.#parts;
    const shown = new DisposableStack();
    this.#results.get(name)?.question[Symbol.dispose]();
    this.#results.set(name, { run: id, question: shown });
    const run = await history.rituals.run(id);
    const work =
      run?.delegation === undefined ? undefined : await history.delegation(run.delegation);
    const title = `Schedule ${name} ${run?.status === 'completed' ? 'finished' : 'failed'}`;
    const detail = [work?.error ?? (work ? undefined : run?.note), work?.result]
      .filter(Boolean)
      .join('\n\n');

    const show = (heading: string, text: string, lasts?: number): void => {
      if (shown.disposed) return;
      const choices = { allow: 'Done', deny: 'Dismiss' };
      const read = (): void => this.#remember(name, { unread: undefined });
      const result = { title: heading, detail: text, choices, session: run?.session };
      shown.use(questions.ask({ kind: 'result', ...result }, read, lasts));
    };
    if (deliver !== 'none') {
      show(title, detail, deliver === 'notification' ? NOTIFICATION_SECS : undefined);
    }
    if (!fresh || channel === undefined) return;
    try {
      await bus.command('command.channels.send', { name: channel, text: `${title}\n\n${detail}` });
    } catch (error) {
      show(
        `The result of schedule ${name} did not reach ${channel}`,
        `${messageOf(error)}\n\n${detail}`,
      );
    }
  }

  #showStop({ name, maxFailures }: Schedule, failures: number): void {
    if (failures < maxFailures) {
      this.withdrawStop(name);
    } else if (!this.#stops.has(name)) {
      const question = this.#parts.questions.ask(
        {
          kind: 'stopped',
          title: `Schedule ${name} has stopped after ${failures === 1 ? 'a failure' : `${failures} failures in a row`}`,
          detail: 'It also starts again when you edit it, or when a run by hand completes.',
          choices: { allow: 'Start again', deny: 'Leave it stopped' },
        },
        ({ decision }) => {
          if (decision === 'allow') this.#remember(name, { failures: 0 });
        },
      );
      this.#stops.set(name, question);
    }
  }
}
