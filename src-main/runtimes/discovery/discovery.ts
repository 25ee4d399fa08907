import { homedir } from 'node:os';
import type { Clock } from '../../base/clock.ts';
import type { Home } from '../../base/home.ts';
import type { Mask } from '../../base/mask.ts';
import { inheritable } from '../../base/process/environment.ts';
import type { Spawner } from '../../base/process/spawner.ts';
import { Refusal } from '../../base/refusal.ts';
import { Adapters } from '../acp/adapters.ts';
import { PRESET_NAMES, PRESETS, type PresetName } from '../acp/presets/index.ts';
import type { AcpRuntime } from '../acp/runtime.ts';
import type { AgentEntry } from '../agent-schema.ts';
import type { Finding, Trial } from './finding.ts';
import { findLogin } from './logins.ts';
import { Programs } from './programs.ts';
import { commandLine, openTerminal } from './terminal.ts';
import { tryAgent } from './trial.ts';
import type { Login } from './vendor.ts';

export interface DiscoveryParts {
  readonly acp: Pick<AcpRuntime, 'starter'>;
  readonly spawner: Spawner;
  readonly home: Home;
  readonly clock: Clock;
  readonly mask: Mask;
}

/** Finds the vendors' agents on this machine. It looks only when asked, and changes nothing. */
export class Discovery {
  readonly programs: Programs;
  readonly #parts: DiscoveryParts;
  readonly #adapters: Adapters;

  constructor(parts: DiscoveryParts) {
    this.#parts = parts;
    this.#adapters = new Adapters(parts.home.adapters, parts.spawner, parts.mask);
    this.programs = new Programs(parts);
  }

  findAll(): Promise<Finding[]> {
    return Promise.all(PRESET_NAMES.map((name) => this.find(name)));
  }

  async find(name: PresetName): Promise<Finding> {
    const { spawner } = this.#parts;
    const { title, discovery: vendor } = PRESETS[name];
    const user = await spawner.userEnvironment();
    const [program, login, { version, installed }] = await Promise.all([
      this.programs.find(vendor.program),
      this.#login(name),
      this.#adapters.find(name),
    ]);
    return {
      name,
      title,
      programName: vendor.program,
      program,
      adapter: { version, installed },
      login,
      strayKeys: vendor.strayKeys.filter((variable) => Boolean(user[variable])),
      signIn: { command: await this.#signInCommand(name), advice: vendor.signIn.advice },
      keyVariable: vendor.keyVariable,
      trust: vendor.trust,
      caution: vendor.caution,
    };
  }

  /** Runs the vendor's own sign-in in a terminal. Flotilla sees nothing of what happens there. */
  async signIn(name: PresetName): Promise<void> {
    const { spawner, clock } = this.#parts;
    const { title, inherit } = PRESETS[name];
    const command = await this.#signInCommand(name);
    if (command === undefined) throw new Refusal('conflict', `Install ${title} first.`);
    const env = inheritable(await spawner.userEnvironment(), inherit);
    await openTerminal(command, { programs: this.programs, env, clock });
  }

  async test(name: PresetName, entry: AgentEntry, signal?: AbortSignal): Promise<Trial> {
    const trial = await tryAgent(this.#parts.acp.starter(entry), signal);
    if (!trial.ok) return trial;
    const pinned = entry.command ? undefined : await this.#adapters.find(name);
    const saidWhoPays = trial.payer !== PRESETS[name].expectedPayer;
    const payer = saidWhoPays ? trial.payer : await this.#payerOf(name, entry);
    return { ...trial, version: trial.version ?? pinned?.version, payer };
  }

  async #payerOf(name: PresetName, { env }: AgentEntry): Promise<string | undefined> {
    const { keyVariable } = PRESETS[name].discovery;
    const { kind, payer, outranksKey } = await this.#login(name);
    const usesKey = !outranksKey && keyVariable !== undefined && keyVariable in env;
    if (usesKey) return "The API key in the agent's env";
    // An agent that starts with no login has found something that Flotilla has not.
    return kind === 'none' ? undefined : payer;
  }

  /** It sees the variables that the agent will, so it looks where the agent will. */
  async #login(name: PresetName): Promise<Login> {
    const { inherit, discovery: vendor } = PRESETS[name];
    const env = inheritable(await this.#parts.spawner.userEnvironment(), inherit);
    return findLogin(vendor.logins(homedir(), env));
  }

  async #signInCommand(name: PresetName): Promise<string | undefined> {
    const { program, signIn } = PRESETS[name].discovery;
    const path = await this.programs.locate(program);
    if (path !== undefined) return commandLine([path, ...signIn.args]);
    const { installed, script } = await this.#adapters.find(name);
    if (!installed) return undefined;
    const adapter = script.endsWith('.js') ? ['node', script] : [script];
    return commandLine([...adapter, ...signIn.throughAdapter, ...signIn.args]);
  }
}
