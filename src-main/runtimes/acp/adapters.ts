import { addAbortListener } from 'node:events';
import { hash } from 'node:crypto';
import { access, cp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import type { Mask } from '../../base/mask.ts';
import { nodeProgram } from '../../base/process/node-program.ts';
import { OutputTail } from '../../base/process/output-tail.ts';
import type { Spawner } from '../../base/process/spawner.ts';
import { npmPath, resourcePath } from '../../base/programs.ts';
import { Refusal } from '../../base/refusal.ts';
import { PRESETS, type PresetName } from './presets/index.ts';

const NPM_CI = ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
/** At this level npm prints a line for each package that it fetches or finds in its cache. */
const NPM_PROGRESS = '--loglevel=http';
const FETCHED = /^npm http (?:fetch|cache) .*?([^/\s]+\.tgz)/;
/** The user's registry, mirror and proxy. */
const NPM_SETTINGS = /^npm_config_(registry|userconfig|cache|cafile|strict.ssl|\w*.?proxy)$/i;
const DIGEST_LENGTH = 8;

export interface InstallProgress {
  readonly done: number;
  readonly total: number;
}

export interface Adapter {
  readonly version: string;
  readonly installed: boolean;
  /** Named after the lockfile, so that new pins never run from an old folder. */
  readonly folder: string;
  readonly modules: string;
  /** What to run: a `.js` file or a native program. */
  readonly script: string;
  /** How many packages it has on this platform. */
  readonly size: number;
}

interface Lockfile {
  packages: Record<string, { version?: string; os?: string[]; cpu?: string[] }>;
}

/** Installs each preset's pinned adapter, with the npm that Flotilla carries. */
export class Adapters {
  readonly #root: string;
  readonly #spawner: Spawner;
  readonly #mask: Mask;

  constructor(root: string, spawner: Spawner, mask: Mask) {
    this.#root = root;
    this.#spawner = spawner;
    this.#mask = mask;
  }

  async find(name: PresetName): Promise<Adapter> {
    const { adapter } = PRESETS[name];
    const text = await readFile(resourcePath('adapters', name, 'package-lock.json'), 'utf8');
    const { packages } = JSON.parse(text) as Lockfile;
    const version = packages[`node_modules/${adapter.package}`]?.version ?? '';
    const digest = hash('sha256', text).slice(0, DIGEST_LENGTH);
    const folder = join(this.#root, `${name}-${version}-${digest}`);
    const modules = join(folder, 'node_modules');
    const script = join(modules, adapter.file);
    const forThisMachine = Object.values(packages).filter(
      ({ version, os = [process.platform], cpu = [process.arch] }) =>
        version !== undefined && os.includes(process.platform) && cpu.includes(process.arch),
    );
    return {
      version,
      folder,
      modules,
      script,
      size: forThisMachine.length,
      installed: await exists(script),
    };
  }

  /** The adapter appears whole or not at all. */
  async install(
    name: PresetName,
    onProgress: (progress: InstallProgress) => void,
    signal?: AbortSignal,
  ): Promise<void> {
    const { folder, installed, size } = await this.find(name);
    if (installed) return;
    onProgress({ done: 0, total: size });
    const staging = join(this.#root, `${name}.partial`);
    try {
      await cp(resourcePath('adapters', name), staging, { recursive: true });
      await this.#runNpm(staging, signal, (done) => {
        onProgress({ done: Math.min(done, size), total: size });
      });
      await rm(folder, { recursive: true, force: true });
      await rename(staging, folder);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  async #runNpm(
    cwd: string,
    signal: AbortSignal | undefined,
    onFetched: (count: number) => void,
  ): Promise<void> {
    const program = nodeProgram(npmPath(), ...NPM_CI, NPM_PROGRESS);
    const tree = await this.#spawner.spawn({ ...program, cwd, inherit: [NPM_SETTINGS], signal });
    using _onAbort = signal && addAbortListener(signal, () => void tree.stop());
    tree.stdout.resume();
    const errors = new PassThrough();
    const tail = new OutputTail(errors, this.#mask);
    const fetched = new Set<string>();
    for await (const line of createInterface(tree.stderr)) {
      const tarball = FETCHED.exec(line)?.[1];
      if (tarball) onFetched(fetched.add(tarball).size);
      if (line.startsWith('npm error')) errors.write(`${line}\n`);
    }
    errors.end();
    const [exit] = await Promise.all([tree.exited, tail.complete]);
    if (exit === 0) return;
    throw new Refusal(
      'unreachable',
      `npm could not install the adapter (${exit}). Check your connection and your npm settings.\n${tail.text}`,
    );
  }
}

function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}
