import { parse, TomlError } from 'smol-toml';
import { Refusal } from '../base/refusal.ts';
import { contradictionsIn, settingAt, topTable, type SettingsDocument } from './settings-schema.ts';
import { doubtsAbout, unknownKeysIn } from './settings-warnings.ts';
import { settingsOf, type Settings } from './settings.ts';

/** One that is never closed matches with no name, or the search would start again at each. */
const VARIABLE = /\$\{([^}]*)\}|\$\{[^}]*$/g;
/** Anything else between the braces is a slip, and may have swallowed a key. */
const QUOTABLE_VARIABLE = /^[\w:.-]{1,64}$/;
const MEANINGFUL_IN_TOML = /["\\\r\n]/;
const COMMENT_LINE = /^[ \t]*#.*$/gm;
/** Faults of saving and pasting, which the parser does not name. */
const UNNAMED_FAULTS = [
  [/\r(?!$)/, 'a line ends in CR alone; save the file with LF or CRLF'],
  [/^[^"'#]*\u00a0/, 'a no-break space (U+00A0) stands where a plain space belongs'],
  [/^```/, 'remove the ``` lines around the settings'],
] as const;

export interface ParsedSettings {
  readonly document: SettingsDocument;
  readonly settings: Settings;
  readonly warnings: readonly string[];
}

/** Reads the text of a `cp.toml`. No message quotes a value, since any value might be a key. */
export function parseSettings(text: string, env: NodeJS.ProcessEnv): ParsedSettings {
  const variables = new Map(Object.entries(env));
  const warnings = doubtsAboutVariables(text, variables);
  const refusal = (faults: readonly string[]): Refusal =>
    new Refusal('invalid', [...faults, ...warnings].join('. '));

  let parsed: Record<string, unknown>;
  try {
    const expanded = text.replace(VARIABLE, (whole, name?: string) =>
      name === undefined ? whole : (variables.get(name) ?? ''),
    );
    parsed = parse(expanded, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the lines around the fault.
    const [summary = ''] = error.message.split('\n');
    const line = text.split('\n')[error.line - 1] ?? '';
    const cause = UNNAMED_FAULTS.find(([sign]) => sign.test(line))?.[1] ?? summary;
    throw refusal([`line ${error.line}, column ${error.column}: ${cause}`]);
  }

  warnings.push(...unknownKeysIn(parsed));
  const { data: document, error } = topTable.safeParse(parsed);
  if (error)
    throw refusal(error.issues.map(({ path, message }) => `${settingAt(path)} ${message}`));
  const contradictions = contradictionsIn(document);
  if (contradictions.length > 0) throw refusal(contradictions);
  return {
    document,
    settings: settingsOf(document),
    warnings: [...warnings, ...doubtsAbout(document)],
  };
}

function doubtsAboutVariables(
  text: string,
  variables: ReadonlyMap<string, string | undefined>,
): string[] {
  const uses = text.replace(COMMENT_LINE, '').matchAll(VARIABLE);
  return [...new Set(uses.flatMap(([, name]) => (name === undefined ? [] : [name])))].flatMap(
    (name) => {
      const value = variables.get(name);
      const variable = QUOTABLE_VARIABLE.test(name) ? `\${${name}}` : 'a malformed ${…}';
      if (value === undefined) return [`${variable} is not set, so it is empty`];
      return MEANINGFUL_IN_TOML.test(value)
        ? [`${variable} holds a quote, backslash or line break, which is read as TOML`]
        : [];
    },
  );
}
