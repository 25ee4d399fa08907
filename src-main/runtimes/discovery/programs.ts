import { stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';
import type { Clock } from '../../base/clock.ts';
import type { Mask } from '../../base/mask.ts';
import { OutputTail } from '../../base/process/output-tail.ts';
import type { Spawner } from '../../base/process/spawner.ts';
import { within } from '../../base/within.ts';
import type { FoundProgram } from './finding.ts';

const VERSION_WAIT_MS = 5000;
const VERSION = /\d+\.\d+[\w.+-]{0,40}/;

interface ProgramsParts {
  readonly spawner: Spawner;
  readonly clock: Clock;
  readonly mask: Mask;
}

/** Finds programs on the login shell's PATH. Each is asked its version once, until it changes. */
export class Programs {
  readonly #parts: ProgramsParts;
  readonly #versions = new Map<string, Promise<string | undefined>>();

  constructor(parts: ProgramsParts) {
    this.#parts = parts;
  }

  async locate(name: string): Promise<string | undefined> {
    const { PATH = '' } = await this.#parts.spawner.userEnvironment();
    // A relative folder would have Flotilla run whatever lies where it was started.
    for (const folder of PATH.split(delimiter).filter(isAbsolute)) {
      const path = await which(join(folder, name), { nothrow: true });
      if (path) return path;
    }
    return undefined;
  }

  async find(name: string): Promise<FoundProgram | undefined> {
    const path = await this.locate(name);
    if (path === undefined) return undefined;
    const edition = `${(await stat(path)).ctimeMs} ${path}`;
    const version = this.#versions.get(edition) ?? this.#askVersion(path).catch(() => undefined);
    this.#versions.set(edition, version);
    return { path, version: await version };
  }

  async #askVersion(path: string): Promise<string | undefined> {
    const { spawner, clock, mask } = this.#parts;
    const tree = await spawner.spawn({ command: [path, '--version'], cwd: tmpdir() });
    tree.stdin.end();
    tree.stderr.resume();
    const output = new OutputTail(tree.stdout, mask);
    const ending = await within(
      clock,
      VERSION_WAIT_MS,
      Promise.all([tree.exited, output.complete]),
    );
    void tree.stop();
    return ending?.[0] === 0 ? VERSION.exec(output.text)?.[0] : undefined;
  }
}
