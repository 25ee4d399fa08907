import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeAt, type Home } from '../src-main/base/home.ts';
import { ownPrograms } from '../tests/support/programs.ts';
import { eventually, inTime } from './patience.ts';
import { processesAt, signal, type Process } from './processes.ts';
import type { Order, Weight } from './programs/preload.ts';
import { Violation, type Report } from './report.ts';
import type { Files } from './workspace.ts';

export const ADMIN_KEY = 'soak-admin-key-0123456789';
const PRELOAD = join(import.meta.dirname, 'programs/preload.ts');

/** One run of `flotilla serve`, from the moment that it listens. */
export interface Life {
  readonly url: string;
  readonly pid: number;
  /** The soak has told it to end, so a request to it may go unanswered. */
  doomed: boolean;
}

export interface MachineSetup {
  readonly app: string;
  /** Its user's HOME, by which its processes are known. */
  readonly folder: string;
  readonly files: Files;
  readonly report: Report;
}

/** A user's computer: one Flotilla, its files, its clock, and the processes that it starts. */
export class Machine implements Disposable {
  readonly home: Home;
  readonly files: Files;
  readonly #setup: MachineSetup;
  readonly #env: NodeJS.ProcessEnv;
  #child?: ChildProcess;
  #life?: Life;
  #shiftMs = 0;

  constructor(setup: MachineSetup) {
    const { folder, files } = setup;
    this.files = files;
    this.#setup = setup;
    this.home = homeAt(join(folder, 'home'));
    this.#env = {
      ...ownPrograms(join(folder, 'bin')),
      HOME: folder,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, 'no-bus')}`,
      FLOTILLA_HOME: this.home.root,
      FLOTILLA_ADMIN_KEY: ADMIN_KEY,
    };
    for (const [path, text] of Object.entries(files)) {
      const file = join(this.home.workspace, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }

  /** Absent while Flotilla is down. */
  get port(): number | undefined {
    return this.#up && Number(new URL(this.#up.url).port);
  }

  /** Waits for Flotilla to be up. */
  life(): Promise<Life> {
    return eventually(
      'keeps working',
      () => 'Flotilla is not up',
      () => this.#up,
    );
  }

  /** Tries until it is up: it rightly refuses to start on a full disk or a broken cp.toml. */
  async start(): Promise<void> {
    let said = '';
    this.#life = await eventually(
      'keeps working',
      () => `Flotilla does not start: ${said}`,
      async () => {
        const started = await inTime('keeps working', 'Flotilla is starting', this.#launch());
        if (typeof started !== 'string') return started;
        said = started;
        this.#setup.report.count('Evidence', 'starts that Flotilla refused');
        return undefined;
      },
    );
  }

  async stop(name: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    const life = await this.life();
    life.doomed = true;
    const exited = once(this.#running, 'exit');
    signal(life.pid, name);
    await inTime('keeps working', `Flotilla ignores ${name}`, exited);
  }

  now(): number {
    return Date.now() + this.#shiftMs;
  }

  shiftClock(shiftMs: number): void {
    this.#shiftMs = shiftMs;
    this.#order({ shiftMs });
  }

  async weigh(): Promise<Weight> {
    const answer = once(this.#running, 'message') as Promise<[Weight]>;
    this.#order('weigh');
    return (await inTime('keeps working', 'Flotilla does not answer', answer))[0];
  }

  processes(): Process[] {
    return processesAt(this.#setup.folder);
  }

  [Symbol.dispose](): void {
    if (this.#life) this.#life.doomed = true;
    for (const { pid } of this.processes()) signal(pid, 'SIGKILL');
  }

  get #up(): Life | undefined {
    return this.#life?.doomed ? undefined : this.#life;
  }

  get #running(): ChildProcess {
    if (!this.#child) throw new Error('Flotilla was never started.');
    return this.#child;
  }

  /** One that is dead misses the order, and the next is told at its start. */
  #order(order: Order): void {
    this.#running.send(order, () => undefined);
  }

  /** Resolves to what it said, if it ends without listening. */
  #launch(): Promise<Life | string> {
    const { app, folder, report } = this.#setup;
    const serve = [join(app, 'bin/flotilla.js'), 'serve', '--port', '0'];
    const child = spawn(process.execPath, ['--expose-gc', '--import', PRELOAD, ...serve], {
      cwd: folder,
      env: { ...this.#env, SOAK_SHIFT_MS: String(this.#shiftMs) },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    this.#child = child;
    const started = Promise.withResolvers<Life | string>();
    let said = '';
    let life: Life | undefined;
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        said += text;
        appendFileSync(join(folder, 'output'), text);
        const url = /listening on (http:\S+),/.exec(said)?.[1];
        if (url && child.pid) started.resolve((life ??= { url, pid: child.pid, doomed: false }));
      });
    }
    child.on('close', (code, cause) => {
      started.resolve(said);
      if (!life || life.doomed) return;
      life.doomed = true;
      report.fail(
        new Violation(
          'keeps working',
          `Flotilla ended by itself, with ${String(cause ?? code)}: ${said}`,
        ),
      );
    });
    return started.promise;
  }
}
