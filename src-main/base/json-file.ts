import { mkdir, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { ZodType } from 'zod';
import { newId } from './ids.ts';
import { messageOf, Refusal } from './refusal.ts';
import { Serial } from './serial.ts';

/** A small value of Flotilla's own that outlives a restart. Open each file once. */
export class JsonFile<Value> {
  /** Set when the file was damaged: says where it is kept. */
  readonly notice?: string;
  readonly #file: string;
  readonly #writes = new Serial();
  #value: Value;

  private constructor(file: string, value: Value, notice?: string) {
    this.#file = file;
    this.#value = value;
    this.notice = notice;
  }

  static async open<Value>(
    file: string,
    schema: ZodType<Value>,
    initial: NoInfer<Value>,
  ): Promise<JsonFile<Value>> {
    const bytes = await readFile(file).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw new Refusal('unavailable', `Cannot read ${file}: ${messageOf(error)}`);
    });
    if (!bytes) return new JsonFile(file, initial);
    try {
      return new JsonFile(file, schema.parse(JSON.parse(new TextDecoder().decode(bytes))));
    } catch {
      const kept = `${file}.damaged-${newId()}`;
      await rename(file, kept);
      return new JsonFile(file, initial, `${file} was damaged. It is kept as ${kept}.`);
    }
  }

  /** What is on disk: an update shows here once it is written. */
  get value(): Value {
    return this.#value;
  }

  /** `change` sees the result of every earlier update, and returns a new value. */
  update(change: (value: Value) => Value): Promise<void> {
    return this.#writes.run(async () => {
      const next = change(this.#value);
      try {
        await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
        await writeFileAtomic(this.#file, `${JSON.stringify(next, null, 2)}\n`, { mode: 0o600 });
      } catch (error) {
        throw new Refusal('unavailable', `Cannot write ${this.#file}: ${messageOf(error)}`);
      }
      this.#value = next;
    });
  }
}
