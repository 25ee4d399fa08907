import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { NatsServer } from '../tests/support/nats-server.ts';
import { Cable } from './cable.ts';
import { Ledger } from './checks/ledger.ts';
import { Marks } from './checks/marks.ts';
import { initiate, observe, Workshop } from './conduct.ts';
import { Crafter } from './crafter.ts';
import { Disk } from './disk.ts';
import { Machine } from './machine.ts';
import { Peer } from './peer.ts';
import type { Report } from './report.ts';
import { startServices, type Services } from './services.ts';
import { BOSS, farWorkspace, nearWorkspace, WATCHER, WORKER, type Files } from './workspace.ts';

/** Several times what half an hour's history takes. */
const DISK_MIB = 384;

export interface Peers extends AsyncDisposable {
  readonly boss: Peer;
  readonly all: readonly [Peer, ...Peer[]];
}

interface Setup {
  /** The folder that holds the built `bin/flotilla.js`. */
  readonly app: string;
  readonly folder: string;
  readonly report: Report;
}

interface Network {
  readonly nats: NatsServer;
  /** Both machines' way to NATS. */
  readonly natsCable: Cable;
  /** The client library's way to Flotilla. */
  readonly wireCable: Cable;
}

/** All that work and faults act on, and the evidence that they leave. */
export class World implements Disposable {
  readonly report: Report;
  readonly network: Network;
  readonly services: Services;
  /** All work begins here. */
  readonly machine: Machine;
  /** Linked to the other. */
  readonly farMachine: Machine;
  readonly disk?: Disk;
  readonly ledger: Ledger;
  readonly farLedger: Ledger;
  readonly workshop = new Workshop();
  /** Kept to the end, since a call may run long after its job has stopped looking. */
  readonly marks: Marks[] = [];
  readonly #setup: Setup;
  readonly #owned = new DisposableStack();
  #jobs = 0;

  static async make(setup: Setup): Promise<World> {
    const nats = new NatsServer();
    const natsCable = await Cable.lay(() => (nats.isUp ? nats.port : undefined));
    const wireCable = await Cable.lay(() => world.machine.port);
    const services = await startServices();
    const world: World = new World(setup, { nats, natsCable, wireCable }, services);
    return world;
  }

  private constructor(setup: Setup, network: Network, services: Services) {
    this.#setup = setup;
    this.report = setup.report;
    this.network = network;
    this.services = this.#owned.use(services);
    const { nats, natsCable, wireCable } = network;
    for (const part of [nats, natsCable, wireCable]) this.#owned.use(part);
    this.disk = this.#owned.use(Disk.mount(this.newFolder('near/home'), DISK_MIB));
    this.machine = this.#newMachine('near', nearWorkspace(natsCable.address, services));
    this.farMachine = this.#newMachine('far', farWorkspace(natsCable.address));
    this.ledger = new Ledger(this.machine);
    this.farLedger = new Ledger(this.farMachine);
  }

  newToken(): string {
    return `job-${++this.#jobs}`;
  }

  newFolder(name: string): string {
    const folder = join(this.#setup.folder, name);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  newMarks(token: string): Marks {
    const marks = new Marks(join(this.newFolder('marks'), token));
    this.marks.push(marks);
    return marks;
  }

  dialIn(): Peers {
    const { machine, workshop, report, network } = this;
    const boss = new Peer(machine, BOSS, initiate, report);
    const worker = (): Peer => new Peer(machine, WORKER, workshop.conduct, report);
    const all = [boss, worker(), worker(), new Peer(machine, WATCHER, observe, report)] as const;
    const owned = new AsyncDisposableStack();
    for (const peer of [...all, new Crafter(network.wireCable.address)]) owned.use(peer);
    return { boss, all, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  }

  [Symbol.dispose](): void {
    this.#owned.dispose();
  }

  #newMachine(name: string, files: Files): Machine {
    const { app, report } = this.#setup;
    return this.#owned.use(new Machine({ app, report, files, folder: this.newFolder(name) }));
  }
}
