import { newId } from '../../base/ids.ts';
import type { Clock } from '../../base/clock.ts';
import { Refusal } from '../../base/refusal.ts';
import type { Call } from '../../gate/call.ts';
import type { History } from '../../history/history.ts';
import type { Delegation } from '../../plane/delegation.ts';
import { logicalId } from '../../plane/identity.ts';
import { nameOf } from '../../plane/locate.ts';
import type { Driver, DriverHost, Launch, Ready } from '../../sessions/driver.ts';
import { CARRY_ON } from '../../sessions/machine.ts';
import type { Session } from '../../sessions/session.ts';
import type { RunLog } from '../run-log.ts';
import { completedWork, latestRunOf, promptOf, retryKeyOf } from './earlier.ts';
import { inputsIn } from './inputs.ts';
import { Recorder } from './recorder.ts';
import { WorkflowRun, type StepTask, type StepWork } from './run.ts';
import { UNIT, type Workflow } from './schema.ts';

export interface DriverParts {
  readonly clock: Clock;
  readonly history: History;
  readonly runs: RunLog;
  readonly workflow: Workflow;
  readonly session: Session;
}

declare module '../../plane/delegation.ts' {
  interface Brief {
    /** The id of a run whose completed steps this one keeps. */
    readonly retries?: string;
  }
}

/**
 * A workflow as a local agent whose only calls are its steps. A run is then a session, and gets
 * the gate, a tree with one budget, the tray and resuming after a restart from there.
 */
export class WorkflowDriver implements Driver {
  readonly ready: Promise<Ready>;
  readonly #parts: DriverParts;
  readonly #host: DriverHost;
  readonly #stopped = new AbortController();
  #running: Promise<unknown> = Promise.resolve();

  constructor(parts: DriverParts, launch: Launch, host: DriverHost) {
    this.#parts = parts;
    this.#host = host;
    this.ready = Promise.resolve({ conversation: launch.session, gate: 'every-call' });
  }

  prompt(): Promise<'completed' | 'cancelled'> {
    const { turn } = this.#parts.session;
    const running = turn ? this.#run(turn) : Promise.resolve('cancelled' as const);
    this.#running = running.catch(() => undefined);
    return running;
  }

  background(): Promise<string[]> {
    return Promise.resolve([]);
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #run(turn: Delegation): Promise<'completed' | 'cancelled'> {
    const { workflow, history, runs, clock, session } = this.#parts;
    const { name } = workflow;
    // Steps cost no depth, so nothing else would end this.
    if (turn.chain.includes(logicalId(session.agent))) {
      throw new Refusal('denied', `Workflow ${name} cannot be run from within a run of itself.`);
    }
    const resumed = turn.prompt.startsWith(CARRY_ON)
      ? await latestRunOf(history, name, session.id)
      : undefined;
    const retried =
      turn.brief?.retries === undefined ? undefined : await history.rituals.run(turn.brief.retries);
    const prompt = resumed ? await promptOf(history, resumed) : turn.prompt;
    const earlier = await completedWork(history, resumed ?? retried);
    for (const work of [...earlier.values()].flat())
      if (work?.thread) session.tree.threads.add(work.thread);

    const { id } = resumed ?? turn;
    const key = resumed?.key ?? (retried ? retryKeyOf(retried) : id);
    const head = { id, unit: UNIT, name, key, at: resumed?.at ?? clock.now() };
    const recorder: Recorder = new Recorder(runs, () => ({
      ...head,
      delegation: turn.id,
      session: session.id,
      status: 'running',
      steps: run.record,
    }));
    const run = new WorkflowRun(workflow, inputsIn(workflow, prompt), earlier, {
      perform: (task, progress) => this.#perform(task, progress, recorder),
      changed: (change) => recorder.soon(change),
    });
    await recorder.now();
    const failures = await run.finish();

    const { aborted } = this.#stopped.signal;
    const ownEnding = failures.length > 0 ? 'failed' : 'completed';
    await recorder.end({
      status: aborted ? (session.endState ?? 'cancelled') : ownEnding,
      endedAt: clock.now(),
    });
    if (aborted) return 'cancelled';
    if (run.output !== '') this.#host.report({ type: 'text', role: 'message', text: run.output });
    if (failures.length > 0) throw new Error(failures.join('\n'));
    return 'completed';
  }

  async #perform(
    task: StepTask,
    progress: (work: StepWork) => void,
    recorder: Recorder,
  ): Promise<void> {
    const { title, prompt, cwd, step } = task;
    const input = JSON.stringify({ prompt, cwd });
    const call: Call = {
      id: newId(),
      kind: 'delegate',
      title: `${title} → ${nameOf(step.target)}`,
      paths: [],
      diffs: [],
      input,
      hearsNote: true,
    };
    this.#host.report({ type: 'call', call, status: 'pending' });
    let work: StepWork = { status: 'failed' };
    try {
      work = await this.#delegate(call, task, progress, recorder);
      progress(work);
    } finally {
      const status =
        work.status === 'completed' || work.status === 'cancelled' ? work.status : 'failed';
      this.#host.report({
        type: 'call',
        call,
        status,
        output: work.output ?? work.error ?? work.note,
      });
    }
  }

  async #delegate(
    call: Call,
    task: StepTask,
    progress: (work: StepWork) => void,
    recorder: Recorder,
  ): Promise<StepWork> {
    const { delegator, tree } = this.#parts.session;
    const { step, prompt, cwd, thread } = task;
    const verdict = await this.#host.ask(call);
    if (verdict.decision === 'cancelled') return { status: 'cancelled' };
    if (verdict.decision === 'deny')
      return { status: 'cancelled', error: `Denied. ${verdict.note}`.trim() };
    this.#host.report({ type: 'call', call, status: 'running' });

    let delegation: Delegation | undefined;
    const now = (): StepWork => ({
      status: delegation?.status ?? 'failed',
      delegation: delegation?.id,
      session: delegation?.session,
    });
    // The run's record names the delegation before that can start, so no finished step is forgotten.
    const admitted = (work: Delegation): void => {
      delegation = work;
      progress(now());
      void recorder.now();
    };
    let handle: string;
    try {
      ({ handle } = await delegator.spawn({ target: step.target, prompt, cwd, thread }, admitted));
    } catch (error) {
      // The gate now holds the step until the person has raised the limit.
      if (error instanceof Refusal && tree.budget.reached)
        return this.#delegate(call, task, progress, recorder);
      throw error;
    }
    progress(now());
    for (;;) {
      const news = await delegator.check(handle, Infinity);
      if (news.kind === 'terminal')
        return { ...now(), output: news.result, error: news.error, thread: news.thread };
    }
  }
}
