import { messageOf } from '../../base/refusal.ts';
import type { StepAttempt, AttemptChange, StepRecord } from '../../history/ritual-run.ts';
import { nameOf } from '../../plane/locate.ts';
import type { Inputs } from '../job.ts';
import { fill } from '../template.ts';
import { listInputOf, stepNamedIn } from './faults.ts';
import { stepItemsOf } from './inputs.ts';
import type { Step, Workflow } from './schema.ts';

/** An attempt, with the content that its record leaves to history. */
export interface StepWork extends StepAttempt {
  readonly output?: string;
  readonly error?: string;
  readonly thread?: string;
}

export interface StepTask {
  readonly step: Step;
  readonly title: string;
  readonly prompt: string;
  readonly cwd?: string;
  /** `new`, or a thread's id. */
  readonly thread?: string;
}

export interface RunHost {
  /** Delegates the task, telling `progress` of it until it has ended. */
  perform(task: StepTask, progress: (work: StepWork) => void): Promise<void>;
  changed(change: AttemptChange): void;
}

/** One run of a workflow: what starts when, and with which text. It does no I/O. */
export class WorkflowRun {
  readonly #workflow: Workflow;
  readonly #inputs: Inputs;
  readonly #host: RunHost;
  readonly #steps = new Map<
    string,
    { readonly step: Step; readonly work: StepWork[]; done?: Promise<boolean> }
  >();

  /** `earlier` has the completed work of a run that is being retried, by step and item. */
  constructor(
    workflow: Workflow,
    inputs: Inputs,
    earlier: ReadonlyMap<string, readonly (StepWork | undefined)[]>,
    host: RunHost,
  ) {
    this.#workflow = workflow;
    this.#inputs = inputs;
    this.#host = host;
    for (const step of workflow.steps) {
      const work = stepItemsOf(step, inputs).map(
        (_, index): StepWork => earlier.get(step.id)?.[index] ?? { status: 'pending' },
      );
      this.#steps.set(step.id, { step, work });
    }
  }

  get record(): StepRecord[] {
    return [...this.#steps.values()].map(({ step, work }) => ({
      id: step.id,
      needs: step.needs,
      target: nameOf(step.target),
      attempts: work.map(attemptOf),
    }));
  }

  /** The output of the steps that no other needs. */
  get output(): string {
    const { steps } = this.#workflow;
    const last = steps.filter(({ id }) => !steps.some(({ needs }) => needs.includes(id)));
    const outputs = last
      .map(({ id }) => ({ id, text: this.#outputOf(id) }))
      .filter(({ text }) => text !== '');
    return outputs
      .map(({ id, text }) => (last.length > 1 ? `## ${id}\n\n${text}` : text))
      .join('\n\n');
  }

  /** Resolves, when no step can do more, to a sentence on each failure. */
  async finish(): Promise<string[]> {
    await Promise.all(this.#workflow.steps.map(({ id }) => this.#complete(id)));
    return [...this.#steps.values()].flatMap(({ step, work }) =>
      work.flatMap(({ status, error, note }, index) =>
        status === 'completed' || status === 'skipped'
          ? []
          : `${this.#titleOf(step, index)}: ${error ?? note ?? status}`,
      ),
    );
  }

  #complete(id: string): Promise<boolean> {
    const state = this.#steps.get(id);
    return state ? (state.done ??= this.#run(state.step, state.work)) : Promise.resolve(false);
  }

  async #run(step: Step, work: StepWork[]): Promise<boolean> {
    const canStart = (await Promise.all(step.needs.map((id) => this.#complete(id)))).every(Boolean);
    const place = this.#workflow.steps.indexOf(step);
    const left = [...work.keys()].filter((index) => work[index]?.status !== 'completed');
    const takeItems = async (): Promise<void> => {
      for (let index = left.shift(); index !== undefined; index = left.shift()) {
        const at = index;
        const progress = (now: StepWork): void => {
          work[at] = now;
          this.#host.changed({ step: place, item: at, attempt: attemptOf(now) });
        };
        if (!canStart) progress({ status: 'skipped' });
        else {
          await this.#host.perform(this.#taskFor(step, at), progress).catch((error: unknown) => {
            progress({ ...work[at], status: 'failed', note: messageOf(error) });
          });
        }
      }
    };
    await Promise.all(Array.from({ length: step.concurrency }, takeItems));
    return canStart && work.every(({ status }) => status === 'completed');
  }

  #taskFor(step: Step, index: number): StepTask {
    const valueOf = (placeholder: string): string => {
      const source = stepNamedIn(placeholder);
      if (source !== undefined)
        return this.#workFor(step, index, source)?.output ?? this.#outputOf(source);
      if (placeholder === 'item') return stepItemsOf(step, this.#inputs)[index] ?? '';
      return [this.#inputs[placeholder.slice('inputs.'.length)]].flat().join('\n');
    };
    const { thread, cwd } = step;
    return {
      step,
      title: this.#titleOf(step, index),
      prompt: fill(step.prompt, valueOf),
      cwd: cwd && fill(cwd, valueOf),
      thread:
        thread === undefined || thread === 'new'
          ? thread
          : this.#workFor(step, index, thread)?.thread,
    };
  }

  /** The one piece of a needed step's work that goes with this item, if there is just one. */
  #workFor(step: Step, index: number, id: string): StepWork | undefined {
    const source = this.#steps.get(id);
    if (source?.step.each === undefined) return source?.work[0];
    return listInputOf(source.step) === listInputOf(step) ? source.work[index] : undefined;
  }

  #outputOf(id: string): string {
    const { step, work = [] } = this.#steps.get(id) ?? {};
    if (step?.each === undefined) return work[0]?.output ?? '';
    const items = stepItemsOf(step, this.#inputs);
    const sections = work.map(({ output }, index) =>
      output ? `### ${items[index] ?? ''}\n\n${output}` : '',
    );
    return sections.filter(Boolean).join('\n\n');
  }

  #titleOf(step: Step, index: number): string {
    return step.each === undefined ? `Step ${step.id}` : `Step ${step.id}, item ${index + 1}`;
  }
}

function attemptOf({ status, delegation, session, note }: StepWork): StepAttempt {
  return { status, delegation, session, note };
}
