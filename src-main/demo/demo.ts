import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import { newKey } from '../base/ids.ts';
import type { Mask } from '../base/mask.ts';
import { nodeProgram } from '../base/process/node-program.ts';
import { OutputTail } from '../base/process/output-tail.ts';
import type { Spawner } from '../base/process/spawner.ts';
import { programPath } from '../base/programs.ts';
import { Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { within } from '../base/within.ts';
import type { Identity } from '../plane/identity.ts';
import type { Policy } from '../plane/policy.ts';
import { agentSchema } from '../runtimes/agent-schema.ts';
import type { LocalAgents } from '../runtimes/local-agents.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { CHANGES, LABELS, PARTS, PRIMARY } from './script.ts';

const START_TIMEOUT_SECS = 30;

export interface DemoParts {
  readonly home: Home;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly spawner: Spawner;
  readonly sessions: Sessions;
  readonly localAgents: LocalAgents;
  readonly policy: () => Policy;
}

/** The first-run fleet. Its agents and its key exist only in memory, and only while it runs. */
export class Demo implements AsyncDisposable {
  readonly #parts: DemoParts;
  readonly #changes = new Serial();
  #run?: AsyncDisposable;
  #keyDigest?: string;

  constructor(parts: DemoParts) {
    this.#parts = parts;
  }

  get running(): boolean {
    return this.#run !== undefined;
  }

  authenticate(key: string): Identity | undefined {
    return hash('sha256', key) === this.#keyDigest ? PRIMARY : undefined;
  }

  /** Resolves once the first session exists. `url` is the fleet's own address. */
  start(url: string): Promise<void> {
    return this.#changes.run(async () => {
      if (this.#run) return;
      await using run = new AsyncDisposableStack();
      const cwd = await this.#makeFolder();
      for (const { name, description } of PARTS) {
        const entry = agentSchema.parse({
          namespace: PRIMARY.namespace,
          name,
          description,
          labels: LABELS,
          cwd,
          approval: 'full',
          ...nodeProgram(programPath('demo-worker'), name),
        });
        run.use(this.#parts.localAgents.add(entry, { paused: true }));
      }
      await this.#startPrimary(run, url, cwd);
      // Undone first, so that the sessions end as cancelled and not as abandoned.
      run.defer(() => this.#endSessionsIn(cwd));
      this.#setRun(run.move());
    });
  }

  /** The files that it wrote stay in the scratch folder. */
  stop(): Promise<void> {
    return this.#changes.run(async () => {
      await this.#run?.[Symbol.asyncDispose]();
      this.#setRun(undefined);
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #makeFolder(): Promise<string> {
    const { scratch } = this.#parts.home;
    await mkdir(scratch, { recursive: true });
    const folder = await mkdtemp(join(scratch, 'demo-'));
    await writeFile(join(folder, CHANGES.file), CHANGES.text);
    return folder;
  }

  async #startPrimary(run: AsyncDisposableStack, url: string, cwd: string): Promise<void> {
    const { spawner, clock, mask, policy } = this.#parts;
    const key = newKey();
    mask.add(key);
    this.#keyDigest = hash('sha256', key);
    run.defer(() => (this.#keyDigest = undefined));

    const args = [`${url.replace(/^http/, 'ws')}/cp`, String(policy().maxDeadlineSecs)];
    const { command, env } = nodeProgram(programPath('demo-primary'), ...args);
    const primary = await spawner.spawn({ command, cwd, env: { ...env, FLOTILLA_KEY: key } });
    run.defer(() => primary.stop());
    const errors = new OutputTail(primary.stderr, mask);
    const outcome = Promise.race([once(primary.stdout, 'data'), errors.complete]);
    if (await within(clock, START_TIMEOUT_SECS * 1000, outcome)) return;
    const cause = errors.text || `its primary was silent for ${START_TIMEOUT_SECS} s.`;
    throw new Refusal('unavailable', `The demo could not start: ${cause}`);
  }

  async #endSessionsIn(cwd: string): Promise<void> {
    const own = this.#parts.sessions.all().filter((session) => session.view().cwd === cwd);
    await Promise.all(own.map((session) => session.end('cancelled', 'The demo was stopped.')));
  }

  #setRun(run: AsyncDisposable | undefined): void {
    this.#run = run;
    this.#parts.bus.emit('demo.changed', undefined);
  }
}
