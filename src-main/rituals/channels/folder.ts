import type { Stats } from 'node:fs';
import { lstat, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from '../../base/ids.ts';
import { Refusal } from '../../base/refusal.ts';
import { Serial } from '../../base/serial.ts';
import { watchFolder } from '../../base/watch.ts';
import { MAX_MESSAGE_BYTES, decodeMessage, wordsOf } from './intake.ts';
import type { ChannelParts, Source, SourceHost } from './source.ts';

const ANSWERS = 'answers';
/** Hidden files, unfinished downloads, editors' leftovers, and the answers of any channel. */
const NO_MESSAGE =
  /^[.~#]|~$|\.(answer\.md|tmp|part|partial|crdownload|download|swp)$|^(desktop\.ini|thumbs\.db)$/i;
/** Of a message's name, so that its answer's name fits any file system. */
const NAME_CHARS_KEPT = 50;
const RETRY_MS = 5000;

interface Sighting {
  readonly version: string;
  readonly since: number;
  taken: boolean;
}

export async function messagesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter((file) => file.isFile() && !NO_MESSAGE.test(file.name))
    .map(({ name }) => name);
}

/** Each finished file is a message. It stays where it is: history knows that it has run. */
export class FolderSource implements Source {
  readonly #parts: ChannelParts;
  readonly #host: SourceHost;
  readonly #folder: string;
  readonly #watcher: Promise<AsyncDisposable>;
  readonly #tasks = new Serial();
  #seen = new Map<string, Sighting>();
  #timer?: Disposable;
  #scanWaits = false;
  #closed = false;

  constructor(parts: ChannelParts, host: SourceHost, folder: string) {
    this.#parts = parts;
    this.#host = host;
    this.#folder = folder;
    this.#watcher = watchFolder(folder, () => this.#scanSoon()).finally(() => this.#scanSoon());
  }

  send(text: string): Promise<void> {
    return this.#write(newId(), text);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await (await this.#watcher)[Symbol.asyncDispose]();
    await this.#tasks.drained();
    this.#timer?.[Symbol.dispose]();
  }

  #scanSoon(): void {
    if (this.#scanWaits || this.#closed) return;
    this.#scanWaits = true;
    void this.#tasks.run(async () => {
      this.#scanWaits = false;
      this.#timer?.[Symbol.dispose]();
      const again = await this.#scan().catch((error: unknown) => {
        this.#host.report(error);
        return RETRY_MS;
      });
      if (again < Infinity) this.#timer = this.#parts.clock.after(again, () => this.#scanSoon());
    });
  }

  /** Resolves to the time until a file that is still fresh could be finished. */
  async #scan(): Promise<number> {
    const { clock } = this.#parts;
    const files = await this.#look();
    let again = Infinity;
    for (const { name, sighting } of files) {
      if (sighting.taken || this.#closed) continue;
      const left = sighting.since + this.#host.channel().settleSecs * 1000 - clock.monotonic();
      if (left > 0) again = Math.min(again, left);
      else await this.#take(name, sighting);
    }
    this.#host.report();
    return again;
  }

  /** Oldest first. An empty file has yet to be written. */
  async #look(): Promise<{ name: string; sighting: Sighting }[]> {
    const files = [];
    for (const name of await messagesIn(this.#folder)) {
      const stats = await this.#stat(name);
      if (!stats?.size) continue;
      const known = this.#seen.get(name);
      const fresh = {
        version: versionOf(stats),
        since: this.#parts.clock.monotonic(),
        taken: false,
      };
      files.push({
        name,
        at: stats.mtimeMs,
        sighting: known?.version === fresh.version ? known : fresh,
      });
    }
    this.#seen = new Map(files.map(({ name, sighting }) => [name, sighting]));
    return files.sort((a, b) => a.at - b.at);
  }

  async #take(name: string, sighting: Sighting): Promise<void> {
    const stats = await this.#stat(name);
    // It has changed since the scan began, so another scan is on its way.
    if (!stats || versionOf(stats) !== sighting.version) return;
    const { id, repeated, answer } = await this.#host.intake.receive(this.#host.channel(), {
      key: `${name}/${sighting.version}`,
      madeAt: stats.ctimeMs,
      read: async () => {
        if (stats.size > MAX_MESSAGE_BYTES) {
          throw new Refusal('invalid', `The file is over the limit of ${MAX_MESSAGE_BYTES} bytes.`);
        }
        return { message: decodeMessage(await readFile(join(this.#folder, name))), file: name };
      },
    });
    sighting.taken = true;
    if (repeated) return;
    const title = `${name.slice(0, NAME_CHARS_KEPT)}.${id}`;
    answer
      .then((told) => this.#write(title, wordsOf(told)))
      .catch((error: unknown) => this.#host.report(error));
  }

  #write(title: string, text: string): Promise<void> {
    return this.#tasks.run(async () => {
      const answers = join(this.#folder, ANSWERS);
      await mkdir(answers, { recursive: true });
      await writeFile(join(answers, `${title}.answer.md`), text, { flag: 'wx' });
    });
  }

  #stat(name: string): Promise<Stats | undefined> {
    return lstat(join(this.#folder, name)).catch(() => undefined);
  }
}

function versionOf({ size, mtimeMs }: Stats): string {
  return `${size}/${mtimeMs}`;
}
