import { pathToFileURL } from 'node:url';
import type { Bus } from '../../base/bus.ts';
import type { Clock } from '../../base/clock.ts';
import type { Home } from '../../base/home.ts';
import type { Mask } from '../../base/mask.ts';
import type { Environment } from '../../base/process/environment.ts';
import { nodeProgram } from '../../base/process/node-program.ts';
import type { Program, Spawner } from '../../base/process/spawner.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import type { GateLevel } from '../../plane/member.ts';
import type { StartDriver } from '../../sessions/driver.ts';
import type { AgentEntry } from '../agent-schema.ts';
import { Adapters, type InstallProgress } from './adapters.ts';
import { AcpDriver, type DriverSetup } from './driver.ts';
import { PRESET_NAMES, PRESETS, type PresetName } from './presets/index.ts';
import type { Preset } from './presets/preset.ts';

/** Without this, yargs takes Electron for a packaged app and the script for an argument. */
const PLAIN_ARGUMENTS = 'data:text/javascript,process.defaultApp=true';

declare module '../../base/bus.ts' {
  interface Events {
    /** The name of a preset whose {@link PresetView} has changed. */
    'preset.changed': string;
  }
}

export interface PresetView {
  readonly name: string;
  readonly title: string;
  readonly version: string;
  readonly installed: boolean;
  readonly installing?: InstallProgress;
  /** Why the last install failed. */
  readonly error?: string;
  /** Which account pays, as the preset's latest session saw it. */
  readonly payer?: string;
}

type PresetNews = Pick<PresetView, 'installing' | 'error' | 'payer'>;

export interface AcpRuntimeParts {
  readonly home: Home;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly mask: Mask;
  readonly spawner: Spawner;
  /** Fills in `${secret:NAME}`, and `${VAR}` from `env`. */
  readonly expand: (text: string, env: Environment) => string;
}

/** Runs local agents that speak the Agent Client Protocol. */
export class AcpRuntime implements AsyncDisposable {
  readonly #parts: AcpRuntimeParts;
  readonly #adapters: Adapters;
  readonly #news = new Map<PresetName, PresetNews>();
  readonly #installs = new Map<PresetName, Promise<void>>();
  readonly #closing = new AbortController();

  constructor(parts: AcpRuntimeParts) {
    this.#parts = parts;
    this.#adapters = new Adapters(parts.home.adapters, parts.spawner, parts.mask);
  }

  gateLevel({ preset }: AgentEntry): GateLevel {
    return preset ? 'every-call' : 'asked-calls';
  }

  starter(entry: AgentEntry): StartDriver {
    const { clock, mask } = this.#parts;
    return (launch, host) => {
      const setup: DriverSetup = {
        entry,
        preset: entry.preset && PRESETS[entry.preset],
        clock,
        mask,
        spawn: (signal, env) => this.#spawn(entry, { cwd: launch.cwd, env, signal }),
        payerSeen: (payer) => {
          if (entry.preset) this.#announce(entry.preset, { payer });
        },
      };
      return new AcpDriver(setup, launch, host);
    };
  }

  presets(): Promise<PresetView[]> {
    return Promise.all(
      PRESET_NAMES.map(async (name) => {
        const { title, expectedPayer } = PRESETS[name];
        const { version, installed } = await this.#adapters.find(name);
        return { name, title, version, installed, payer: expectedPayer, ...this.#news.get(name) };
      }),
    );
  }

  /** Resolves when the adapter is in place. A second request joins the first. */
  async install(wanted: string): Promise<void> {
    const name = PRESET_NAMES.find((known) => known === wanted.toLowerCase());
    if (!name) {
      const known = PRESET_NAMES.join(', ');
      throw new Refusal('not-found', `There is no preset "${wanted}". Choose from: ${known}.`);
    }
    if (!this.#installs.has(name)) this.#installs.set(name, this.#install(name));
    await this.#installs.get(name);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#installs.values());
  }

  async #install(name: PresetName): Promise<void> {
    let error: string | undefined;
    try {
      const onProgress = (installing: InstallProgress): void =>
        this.#announce(name, { installing, error });
      await this.#adapters.install(name, onProgress, this.#closing.signal);
    } catch (failure) {
      error = messageOf(failure);
      throw failure;
    } finally {
      this.#installs.delete(name);
      this.#announce(name, { installing: undefined, error });
    }
  }

  async #spawn(
    entry: AgentEntry,
    { cwd, env: gateEnv, signal }: Omit<Program, 'command'>,
  ): ReturnType<DriverSetup['spawn']> {
    const preset = entry.preset && PRESETS[entry.preset];
    const user = await this.#parts.spawner.userEnvironment();
    const expand = (text: string): string => this.#parts.expand(text, user);
    const expandAll = (values: Record<string, string>): Record<string, string> =>
      Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(value)]));

    const options = { ...preset?.options, ...expandAll(entry.options) };
    const { command, env, modules } =
      entry.preset && !entry.command
        ? await this.#adapterProgram(entry.preset)
        : { command: (entry.command ?? []).map(expand), env: {}, modules: undefined };
    const given = expandAll(entry.env);
    const tree = await this.#parts.spawner.spawn({
      command,
      cwd,
      env: {
        ...env,
        ...given,
        ...preset?.env({ modules, given }),
        ...gateEnv,
        ...sparingLoopback({ ...user, ...given }),
      },
      inherit: preset?.inherit,
      signal,
    });
    return { tree, options };
  }

  async #adapterProgram(
    name: PresetName,
  ): Promise<ReturnType<typeof nodeProgram> & { modules: string }> {
    const { title, adapter } = PRESETS[name];
    const { installed, script, modules } = await this.#adapters.find(name);
    if (installed) return { ...programFor(adapter, script), modules };
    throw new Refusal(
      'unavailable',
      `The adapter for ${title} is not installed yet. Install it from the Agents screen ` +
        `or with \`flotilla install ${name}\`, then try again.`,
    );
  }

  #announce(name: PresetName, news: PresetNews): void {
    this.#news.set(name, { ...this.#news.get(name), ...news });
    this.#parts.bus.emit('preset.changed', name);
  }
}

function programFor(
  { args, preload }: Preset['adapter'],
  file: string,
): ReturnType<typeof nodeProgram> {
  if (!file.endsWith('.js')) return { command: [file, ...args], env: {} };
  const ours = preload === undefined ? [] : ['--import', pathToFileURL(preload).href];
  return nodeProgram('--import', PLAIN_ARGUMENTS, ...ours, file, ...args);
}

/** Flotilla's tools are on loopback, which the user's proxy cannot reach. */
function sparingLoopback(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(HTTPS?|ALL)_PROXY$/i.test(name))) return {};
  const given = env.no_proxy ?? env.NO_PROXY;
  const hosts = given === '*' ? given : [given, '127.0.0.1'].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
