import type { WorkflowPort } from '../../api/rituals.ts';
import type { Clock } from '../../base/clock.ts';
import { differs, liftsBound } from '../../base/raises.ts';
import { Refusal } from '../../base/refusal.ts';
import type { History } from '../../history/history.ts';
import type { RitualRun } from '../../history/ritual-run.ts';
import type { Delegation } from '../../plane/delegation.ts';
import { locate } from '../../plane/locate.ts';
import type { EntryStatus, Findings, Kind, KindParts, Steward } from '../../registry/kind.ts';
import { Enlistment, type Recruit } from '../../runtimes/enlistment.ts';
import { dispatch, workflowAgent, type DispatchParts } from '../job.ts';
import { RunLog, type RunLogParts } from '../run-log.ts';
import { WorkflowDriver } from './driver.ts';
import { promptOf, retryKeyOf } from './earlier.ts';
import { checkInputs, inputsIn } from './inputs.ts';
import { UNIT, workflowSchema, type Workflow } from './schema.ts';

const RUNS_AT_ONCE = 8;
const HOUR_SECS = 3600;

type Needs = DispatchParts & RunLogParts & { readonly clock: Clock; readonly history: History };
type Parts = Needs & KindParts<Workflow>;

export const workflowKind: Kind<Workflow, Needs, Workflows> = {
  unit: UNIT,
  title: 'Workflows',
  noun: 'workflow',
  schema: workflowSchema,
  runs: [],
  rights: { steps: differs, inputs: differs, namespace: differs, limits: liftsBound },
  open: (parts) => new Workflows(parts),
};

/** Puts each workflow on the roster, where anything that can delegate can run it. */
class Workflows implements Steward<Workflow>, WorkflowPort {
  readonly #parts: Parts;
  readonly #runs: RunLog;
  readonly #subscription: Disposable;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#runs = new RunLog(parts, UNIT);
    const enlistment = new Enlistment<Workflow>(parts, (workflow) => this.#recruitFor(workflow));
    const follow = (): void => enlistment.follow(parts.registry.entries());
    this.#subscription = parts.bus.on('registry.changed', follow);
    follow();
  }

  async run(
    name: string,
    given: Readonly<Record<string, unknown>>,
    paused = false,
  ): Promise<Delegation> {
    const inputs = checkInputs(this.#inForce(name), given);
    return (await dispatch(this.#parts, 'operator', { workflow: name, inputs }, { paused })).work;
  }

  /** A run is retried once, since a second retry would do again what the first has done. */
  async retry(run: RitualRun): Promise<Delegation> {
    const { history, router } = this.#parts;
    const { id, unit, name, session = '' } = run;
    const { confinement, ceiling } =
      (await history.session(session)) ?? (await history.delegation(id))?.terms ?? {};
    const inputs = inputsIn(this.#inForce(name), await promptOf(history, run));
    const [stored] = await history.rituals.runs({ unit, name, key: retryKeyOf(run), limit: 1 });
    const earlier = stored ?? router.live().find(({ brief }) => brief?.retries === id);
    if (earlier) {
      throw new Refusal('conflict', `This run was retried already, as run ${earlier.id}.`);
    }
    const brief = { retries: id, confinement, ceiling };
    return (await dispatch(this.#parts, 'operator', { workflow: name, inputs }, brief)).work;
  }

  /** Starts nothing: it shows who would do each step. */
  async test({ steps, namespace }: Workflow): Promise<Findings> {
    const items = steps.map(({ id, target }) => {
      const { members } = locate(this.#parts.roster, target, namespace);
      return { id, description: members.map((member) => member.id).join(' or ') };
    });
    return Promise.resolve({ facts: [], groups: [{ title: 'Steps', items }] });
  }

  statusOf(name: string): EntryStatus {
    return { reachability: 'unknown', runs: this.#runs.recent(name) };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscription[Symbol.dispose]();
    await this.#runs.loaded;
  }

  #inForce(name: string): Workflow {
    const { registry } = this.#parts;
    const workflow = registry.entries().find((entry) => entry.name === name);
    if (workflow) return workflow;
    throw new Refusal(
      'not-found',
      `No workflow ${name} is in force. ${registry.row(name)?.error ?? ''}`.trim(),
    );
  }

  #recruitFor(workflow: Workflow): Recruit {
    const { namespace, name, limits, inputs, description = 'A workflow.' } = workflow;
    const wanted = inputs.map((input) => input.name).join(', ');
    return {
      namespace,
      name: workflowAgent(name),
      description: wanted
        ? `${description} Its prompt is a JSON object of the inputs: ${wanted}.`
        : description,
      labels: { workflow: name },
      maxSessions: RUNS_AT_ONCE,
      orchestrates: true,
      title: `Run of ${name}`,
      // It has no calls but its steps, and each of those has the rights of its own agent.
      approval: 'full',
      gate: 'every-call',
      limits,
      approvalTimeoutSecs: HOUR_SECS,
      silenceTimeoutSecs: HOUR_SECS,
      recovery: { tries: 0, backoffSecs: [] },
      mcpServers: [],
      maxListedTools: 0,
      startsPaused: false,
      start: (launch, host): WorkflowDriver => {
        const session = this.#parts.sessions.get(launch.session);
        if (!session) throw new Error(`session ${launch.session} has ended`);
        return new WorkflowDriver(
          { ...this.#parts, runs: this.#runs, workflow, session },
          launch,
          host,
        );
      },
    };
  }
}
