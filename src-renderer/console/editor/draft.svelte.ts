import { ORPCError } from '@orpc/client';
import { applyPatch, createPatch } from 'diff';
import { parse } from 'yaml';
import type { Item } from '../../../src-main/api/registry-views.ts';
import { Attempt } from '../../data/attempt.svelte.ts';
import { messageOf } from '../../data/failure.ts';
import { formFault, textFault, type FormFault } from '../form/fault.ts';
import type { ConsoleKind } from '../kinds.ts';
import { isFields, rebased, same, spelled, type Fields } from '../values.ts';

export type EditMode = 'form' | 'yaml';

/** What a draft started from. */
interface Base {
  readonly fields: Fields;
  /** With LF line ends, as a text area has them. */
  readonly text: string;
  readonly crlf?: boolean;
  /** Absent for an entry that has no file. */
  readonly item?: Item;
  readonly revision?: string;
}

/** An entry that is being edited, as fields and as text. Only what was typed in is converted. */
export class Draft {
  mode = $state<EditMode>('form');
  fields = $state.raw<Fields>({});
  text = $state('');
  fault = $state.raw<FormFault>();
  /** A save was refused, because the file has changed. */
  stale = $state(false);
  /** The file's text, after a reload that could not merge it with the draft's. */
  theirs = $state<string>();
  /** Counts the times that the fields were replaced from outside the form. */
  generation = $state(0);
  base = $state.raw<Base>({ fields: {}, text: '' });
  readonly loading = new Attempt();

  readonly #kind: ConsoleKind;
  readonly #file?: string;
  /** The side that has what the other lacks. */
  #ahead?: EditMode;
  /** The text may have comments of the person's own, so it is what gets saved. */
  #textTyped = $state(false);

  constructor(kind: ConsoleKind, file?: string) {
    this.#kind = kind;
    this.#file = file;
  }

  get dirty(): boolean {
    return (this.#textTyped && this.text !== this.base.text) || this.#fieldsChanged;
  }

  /** What the person sees, with its name; absent while the text is not YAML. */
  get entry(): Fields | undefined {
    const fields = this.mode === 'form' ? this.fields : fieldsIn(this.text);
    return fields && { name: this.base.item?.name, ...fields };
  }

  get #fieldsChanged(): boolean {
    return !same(this.fields, this.base.fields);
  }

  typeFields(fields: Fields): void {
    this.fields = fields;
    this.#ahead = 'form';
    this.fault = undefined;
  }

  typeText(text: string): void {
    this.text = text;
    this.#ahead = 'yaml';
    this.#textTyped = true;
    this.fault = undefined;
  }

  async show(mode: EditMode): Promise<void> {
    if (mode === this.mode) return;
    this.fault = undefined;
    if (mode === 'yaml') await this.#updateText();
    else if (this.#ahead === 'yaml') {
      // An unfinished entry is welcome in the form. For anything less, the registry says why not.
      this.fields = fieldsIn(this.text) ?? (await this.checked());
      this.#ahead = undefined;
    }
    this.mode = mode;
  }

  /** Reads the file, and puts what was typed on top of it. */
  async load(): Promise<void> {
    if (this.#file === undefined) return;
    const source = await this.#kind.api.readSource({ name: this.#file });
    const item = await this.#kind.api.get({ name: this.#file });
    const text = source.text.replaceAll('\r\n', '\n');
    // For an edit that is held, `written` is the version in force, and the form starts from that.
    const fields = item.written ?? {};

    if (!this.dirty) this.#start(item, text);
    else if (this.#textTyped) await this.#mergeText(text);
    else {
      this.fields = rebased(this.base.fields, this.fields, fields);
      this.text = text;
      this.#ahead = 'form';
      if (this.mode === 'yaml') await this.#updateText();
    }
    const crlf = source.text.includes('\r\n');
    this.base = { fields, text, crlf, item, revision: source.revision };
    this.stale = false;
    this.generation++;
  }

  /** The entry on show. Text is judged first, since only then does a refusal have a line. */
  async checked(): Promise<Fields> {
    const { entry, text, mode, base } = this;
    if (mode === 'form' && entry) return { ...entry, name: entry.name ?? '' };
    const parsed = await this.#kind.api.parse({ text, name: base.item?.name ?? '' });
    return parsed.entry;
  }

  /** `exists` is false for a new entry, and for one whose file was deleted meanwhile. */
  async save(exists: boolean): Promise<void> {
    const { api } = this.#kind;
    const { item, revision, crlf } = this.base;
    const name = spelled((await this.checked()).name);
    if (this.mode === 'form' && !this.#textTyped) {
      if (!exists || !item) await api.create({ ...this.fields, name });
      else await api.update({ params: { name: item.name }, body: { ...this.fields, revision } });
      return;
    }
    await this.#updateText();
    const text = crlf ? this.text.replaceAll('\n', '\r\n') : this.text;
    await api.writeSource(
      exists && this.#file ? { name: this.#file, text, revision } : { name, text },
    );
  }

  /** Puts a failure where it belongs: on a field, on a line, or above the editor. */
  refused(error: unknown): void {
    const message = messageOf(error);
    const isConflict = error instanceof ORPCError && error.code === 'CONFLICT';
    if (isConflict && message.endsWith('has changed since it was read')) this.stale = true;
    else if (this.mode === 'yaml') this.fault = textFault(message);
    else if (isConflict && !this.#file) this.fault = { field: 'name', message };
    else this.fault = formFault(message, this.#kind.schema);
  }

  #start(item: Item, text: string): void {
    const isBroken = item.error !== undefined && !item.consent;
    this.fields = item.written ?? {};
    this.text = text;
    this.#textTyped = isBroken || !item.written;
    this.#ahead = this.#textTyped ? 'yaml' : undefined;
    this.fault = isBroken ? textFault(item.error) : undefined;
    if (this.#textTyped) this.mode = 'yaml';
  }

  async #mergeText(theirs: string): Promise<void> {
    await this.#updateText();
    const patch = createPatch('', this.base.text, this.text, '', '', { context: 1 });
    const merged = applyPatch(theirs, patch);
    this.theirs = merged === false ? theirs : undefined;
    this.typeText(merged === false ? this.text : merged);
    this.mode = 'yaml';
  }

  async #updateText(): Promise<void> {
    const isBlank = this.text === '' && this.mode === 'form';
    if (this.#ahead !== 'form' && !isBlank) return;
    const entry = this.#file ? this.fields : { name: '', ...this.fields };
    this.text = (await this.#kind.api.format({ text: this.text, entry })).text;
    this.#ahead = undefined;
  }
}

function fieldsIn(text: string): Fields | undefined {
  try {
    const data: unknown = parse(text, { stringKeys: true, logLevel: 'error' }) ?? {};
    // The copy refuses a circular alias, which a form would follow for ever.
    return isFields(data) ? (JSON.parse(JSON.stringify(data)) as Fields) : undefined;
  } catch {
    return undefined;
  }
}
