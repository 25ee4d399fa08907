import { hash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Bus } from '../base/bus.ts';
import type { Clock } from '../base/clock.ts';
import type { Log } from '../base/log.ts';
import type { Mask } from '../base/mask.ts';
import { messageOf, Refusal } from '../base/refusal.ts';
import { Serial } from '../base/serial.ts';
import { watchFolder } from '../base/watch.ts';
import type { Consent, Subject } from '../registry/consent.ts';
import { changesBetween } from './settings-changes.ts';
import { parseSettings, type ParsedSettings } from './settings-parser.ts';
import type { LiveSettings, Settings } from './settings.ts';

const MAX_FILE_BYTES = 1024 * 1024;
/** A file caught half written may be valid, and would revoke the keys that it lacks. */
const SETTLE_MS = 50;

interface Options {
  readonly file: string;
  readonly env: NodeJS.ProcessEnv;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly consent: Pick<Consent, 'embargoOn' | 'judge'>;
  readonly log: Log;
  readonly mask: Mask;
  /** Otherwise a missing file is an empty one. */
  readonly required: boolean;
}

/** `cp.toml`, reloaded when it changes. A broken edit leaves the last good settings in force. */
export class SettingsFile implements LiveSettings, AsyncDisposable {
  readonly #options: Options;
  #current: Settings;
  /** What `#current` was read from. */
  #inForce: ParsedSettings & { readonly text: string };
  /** The file was last seen to be broken, or to hold an edit that is kept out. */
  #differs = false;
  #warnings: readonly string[] = [];
  #watcher?: AsyncDisposable;
  /** Reloads run one at a time, so that an older text never replaces a newer. */
  readonly #reloads = new Serial();

  /** Refuses an invalid file: to start without it could expose a `metadata_only` namespace. */
  static async open(options: Options): Promise<SettingsFile> {
    const text = await readText(options);
    const basis = options.consent.embargoOn(subjectOf(options))?.basis;
    const settings = new SettingsFile(options, basis ?? text);
    settings.#differs = basis !== undefined;
    const reload = (): Promise<void> => settings.#reloadInTurn();
    settings.#watcher = await watchFolder(dirname(options.file), () => void reload());
    // The file may have changed before the watch began.
    await reload();
    return settings;
  }

  private constructor(options: Options, text: string) {
    this.#options = options;
    this.#inForce = { ...load(text, options), text };
    this.#current = this.#inForce.settings;
    this.#warn(this.#inForce.warnings);
  }

  get current(): Settings {
    return this.#current;
  }

  get warnings(): readonly string[] {
    return this.#warnings;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#watcher?.[Symbol.asyncDispose]();
    // An edit that is unread at quitting would be in force at the next start, without consent.
    await this.#reloadInTurn();
  }

  #reloadInTurn(): Promise<void> {
    return this.#reloads.run(() => this.#reload());
  }

  async #reload(): Promise<void> {
    try {
      const text = await readText(this.#options);
      if (text === this.#inForce.text && !this.#differs) return;
      await delay(SETTLE_MS);
      // The watcher reports the write that made the difference.
      if (text !== (await readText(this.#options))) return;
      await this.#consider(text);
      this.#differs = false;
    } catch (error) {
      this.#differs = true;
      this.#warn([`${messageOf(error)}. The last good settings stay in force.`]);
    }
    this.#options.bus.emit('settings.changed', this.#current);
  }

  /** Puts the text in force, or throws the reason why not. */
  async #consider(text: string): Promise<void> {
    const { file, consent, bus, clock } = this.#options;
    const subject = subjectOf(this.#options);
    const edit = {
      ...subject,
      file,
      revision: hash('sha256', text),
      changedAt: (await stat(file).catch(() => undefined))?.ctimeMs ?? clock.now(),
      basis: this.#inForce.text,
      reload: () => this.#reloadInTurn(),
    };
    let parsed: ParsedSettings;
    try {
      parsed = load(text, this.#options);
    } catch (error) {
      consent.judge({ ...edit, raised: [], unreadable: true });
      throw error;
    }
    const { fields, raised } = changesBetween(this.#inForce, parsed);
    const withheld = consent.judge({ ...edit, raised });
    if (withheld) throw new Refusal('denied', withheld.why);

    this.#inForce = { ...parsed, text };
    this.#adopt(parsed);
    const change = { ...subject, at: clock.now(), action: 'changed', by: 'file', fields } as const;
    if (fields.length > 0) bus.emit('configuration.changed', change);
  }

  #adopt({ settings, warnings }: ParsedSettings): void {
    const { listen, allowInsecureBind } = this.#current;
    const moved =
      !isDeepStrictEqual(settings.listen, listen) ||
      settings.allowInsecureBind !== allowInsecureBind;
    const restart = `${this.#options.file}: listen and allow_insecure_bind change at the next start`;
    this.#current = { ...settings, listen, allowInsecureBind };
    this.#warn(moved ? [...warnings, restart] : warnings);
  }

  #warn(warnings: readonly string[]): void {
    const { mask, log } = this.#options;
    const known = new Set(this.#warnings);
    this.#warnings = warnings.map((warning) => mask.text(warning));
    for (const warning of this.#warnings) if (!known.has(warning)) log.warn(warning);
  }
}

function subjectOf({ file }: Options): Subject {
  return { registry: 'cp.toml', name: file };
}

function load(text: string, { file, env, mask }: Options): ParsedSettings {
  try {
    const { document, settings, warnings } = parseSettings(text, env);
    for (const { key } of settings.identities) mask.add(key);
    return { document, settings, warnings: warnings.map((warning) => `${file}: ${warning}`) };
  } catch (error) {
    throw new Refusal('invalid', `${file}: ${messageOf(error)}`);
  }
}

async function readText({ file, required }: Options): Promise<string> {
  try {
    if ((await stat(file)).size > MAX_FILE_BYTES) {
      throw new Error(`the file is larger than ${MAX_FILE_BYTES} bytes`);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (!required && (error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw new Refusal('invalid', `Cannot read ${file}: ${messageOf(error)}`);
  }
}

declare module '../base/bus.ts' {
  interface Events {
    /** The settings or their warnings may have changed. */
    'settings.changed': Settings;
  }
}
