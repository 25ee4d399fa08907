import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Home } from '../base/home.ts';
import { JsonFile } from '../base/json-file.ts';
import type { Log } from '../base/log.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf } from '../base/refusal.ts';
import type { Answer, Questions } from '../gate/questions.ts';
import { fingerprintOf, type ChangeRecord } from './change.ts';
import { WorkingHours } from './working-hours.ts';

const embargoSchema = z.object({
  /** The text that stays in force meanwhile. A new entry has none. */
  basis: z.string().optional(),
  /** Of the text that is kept out. */
  revision: z.string(),
  /** The fingerprint of the change that the person has denied. */
  denied: z.string().optional(),
});
type Embargo = z.output<typeof embargoSchema>;

export type Subject = Pick<ChangeRecord, 'registry' | 'name'>;

export interface Raise {
  readonly field: string;
  readonly before: unknown;
  readonly after: unknown;
  /** The values are not to be shown. */
  readonly secret?: boolean;
}

/** A file as it now stands, against the version in force. */
export interface FileEdit extends Subject {
  readonly file: string;
  /** Stands for the file's text. */
  readonly revision: string;
  readonly changedAt: number;
  /** The version in force, as text from which it can be read again after a restart. */
  readonly basis?: string;
  readonly raised: readonly Raise[];
  /** The file is at fault, so it may hide more than `raised`. */
  readonly unreadable?: boolean;
  /** Has the file judged again, once the person has answered. */
  readonly reload: () => Promise<unknown>;
}

export interface Withheld {
  readonly state: 'waiting' | 'denied';
  readonly why: string;
}

export interface ConsentParts {
  readonly home: Home;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly log: Log;
  readonly mask: Mask;
  readonly questions: Pick<Questions, 'ask'>;
}

/**
 * Keeps out file edits that an agent could have made to gain rights. Such an embargo is stored, and
 * ends only when the person allows the edit or the file no longer raises anything.
 */
export class Consent implements AsyncDisposable {
  readonly #parts: ConsentParts;
  readonly #file: JsonFile<Record<string, Embargo>>;
  readonly #embargoes: Map<string, Embargo>;
  readonly #hours: WorkingHours;
  readonly #asked = new Map<string, { fingerprint: string; question: Disposable }>();
  readonly #allowed = new Map<string, string>();
  #saved = Promise.resolve();
  #saveIsDue = false;

  private constructor(parts: ConsentParts, file: JsonFile<Record<string, Embargo>>) {
    this.#parts = parts;
    this.#file = file;
    this.#embargoes = new Map(Object.entries(file.value));
    this.#hours = new WorkingHours(parts.bus, parts.clock);
  }

  static async open(parts: ConsentParts): Promise<Consent> {
    const path = join(parts.home.state, 'consent.json');
    return new Consent(parts, await JsonFile.open(path, z.record(z.string(), embargoSchema), {}));
  }

  get notice(): string | undefined {
    return this.#file.notice;
  }

  /** While there is one, its `basis` is the version that counts. */
  embargoOn(subject: Subject): Pick<Embargo, 'basis'> | undefined {
    return this.#embargoes.get(keyOf(subject));
  }

  /** Returns nothing if the edit may be put in force. */
  judge(edit: FileEdit): Withheld | undefined {
    const key = keyOf(edit);
    const fingerprint = fingerprintOf(edit.raised);
    const isHarmless = edit.raised.length === 0 && !edit.unreadable;
    if (isHarmless || this.#allowed.get(key) === fingerprint || !this.#isSuspect(edit)) {
      this.release(edit);
      return undefined;
    }
    const embargo = this.#embargoes.get(key) ?? { basis: edit.basis, revision: '' };
    if (embargo.revision !== edit.revision)
      this.#store(key, { ...embargo, revision: edit.revision });
    if (this.#asked.get(key)?.fingerprint !== fingerprint) this.withdraw(edit);
    if (edit.raised.length === 0) return undefined;

    const fields = edit.raised.map(({ field }) => field).join(', ');
    const change = `${basename(edit.file)}: a change to ${fields} is not in force`;
    if (embargo.denied === fingerprint) {
      return {
        state: 'denied',
        why: `${change}, because you denied it. Undo it in the file to clear this`,
      };
    }
    if (!this.#asked.has(key)) this.#ask(edit, fingerprint);
    const why = `${change}, because an agent was at work. It waits for your consent in the Inbox`;
    return { state: 'waiting', why };
  }

  /** For a file that has gone. The embargo stays, in case the file comes back. */
  withdraw(subject: Subject): void {
    this.#asked.get(keyOf(subject))?.question[Symbol.dispose]();
    this.#asked.delete(keyOf(subject));
  }

  release(subject: Subject): void {
    this.withdraw(subject);
    this.#allowed.delete(keyOf(subject));
    if (this.#embargoes.delete(keyOf(subject))) this.#save();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#hours[Symbol.dispose]();
    await this.#saved;
  }

  /** Text that is kept out under one name stays out when its file is renamed. */
  #isSuspect(edit: FileEdit): boolean {
    return (
      this.#embargoes.has(keyOf(edit)) ||
      this.#hours.couldHaveMade(edit.changedAt) ||
      this.#embargoes.values().some(({ revision }) => revision === edit.revision)
    );
  }

  #ask(edit: FileEdit, fingerprint: string): void {
    const { questions, mask } = this.#parts;
    const lead = `${edit.file} was changed while an agent was at work. Allow it only if you meant it.`;
    const question = questions.ask(
      {
        kind: 'consent',
        title: mask.text(`Put the change to ${basename(edit.file)} in force?`),
        detail: mask.text([lead, '', ...edit.raised.map(describe)].join('\n')),
        choices: { allow: 'Put it in force', deny: 'Keep it out' },
      },
      (answer) => this.#answered(edit, fingerprint, answer),
    );
    this.#asked.set(keyOf(edit), { fingerprint, question });
    this.#record(edit, 'held', 'file');
  }

  async #answered(edit: FileEdit, fingerprint: string, { decision }: Answer): Promise<void> {
    const key = keyOf(edit);
    const embargo = this.#embargoes.get(key);
    this.#asked.delete(key);
    if (decision === 'allow') this.#allowed.set(key, fingerprint);
    else if (embargo) this.#store(key, { ...embargo, denied: fingerprint });
    this.#record(edit, decision === 'allow' ? 'allowed' : 'denied', 'operator');
    await edit.reload();
    this.#allowed.delete(key);
    await this.#saved;
  }

  #record(edit: FileEdit, action: ChangeRecord['action'], by: ChangeRecord['by']): void {
    const { bus, clock } = this.#parts;
    const { registry, name, raised } = edit;
    const fields = raised.map(({ field }) => field);
    bus.emit('configuration.changed', { at: clock.now(), registry, name, action, by, fields });
  }

  #store(key: string, embargo: Embargo): void {
    this.#embargoes.set(key, embargo);
    this.#save();
  }

  /** A git checkout can change hundreds of files at once, and their embargoes share one write. */
  #save(): void {
    if (this.#saveIsDue) return;
    this.#saveIsDue = true;
    this.#saved = this.#file
      .update(() => {
        this.#saveIsDue = false;
        return Object.fromEntries(this.#embargoes);
      })
      .catch((error: unknown) => this.#parts.log.error(messageOf(error)));
  }
}

function keyOf({ registry, name }: Subject): string {
  return `${registry}/${name}`;
}

function describe({ field, before, after, secret }: Raise): string {
  if (secret) return `${field}: ${before === undefined ? 'added' : 'replaced'}`;
  const shown = (value: unknown): string => (value === undefined ? 'none' : JSON.stringify(value));
  return `${field}: ${shown(before)} → ${shown(after)}`;
}
