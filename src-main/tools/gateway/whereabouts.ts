import { fitsInHeader } from '../../base/http-client.ts';
import { requireHttpUrl } from '../../base/http-url.ts';
import type { Mask } from '../../base/mask.ts';
import { inheritable, type Environment } from '../../base/process/environment.ts';
import type { Program, Spawner } from '../../base/process/spawner.ts';
import { Refusal } from '../../base/refusal.ts';
import type { KindParts } from '../../registry/kind.ts';
import { expandFolder } from '../../sessions/folder.ts';
import type { ServerEntry } from './schema.ts';

const VARIABLE = /\$\{(\w+)\}/g;

export interface ServerAddress {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** What to start or contact, with the references in its entry filled in. */
export type Whereabouts = Program | ServerAddress;

export interface WhereaboutsParts extends Pick<KindParts<ServerEntry>, 'expandFor'> {
  readonly mask: Mask;
  readonly spawner: Spawner;
  readonly env: Environment;
}

export async function whereaboutsOf(
  entry: ServerEntry,
  parts: WhereaboutsParts,
): Promise<Whereabouts> {
  const variables = { ...(await parts.spawner.userEnvironment()), ...parts.env };
  const expand = (text: string): string => {
    const expanded = parts.expandFor(entry, text, variables);
    parts.mask.addAll(secretVariablesIn(text, variables));
    return expanded;
  };
  if (entry.command) {
    const env = Object.entries(entry.env).map(([name, value]) => [name, expand(value)] as const);
    const cwd = expandFolder(entry.cwd ?? '~');
    return { command: entry.command.map(expand), env: Object.fromEntries(env), cwd };
  }
  const url = requireHttpUrl(expand(entry.url ?? ''));
  const headers = Object.entries(entry.headers).map(([name, written]) => {
    const value = expand(written).trim();
    if (fitsInHeader(value)) return [name, value] as const;
    throw new Refusal('invalid', `headers.${name}: must be one line of ASCII text.`);
  });
  return { url: url.href, headers: Object.fromEntries(headers) };
}

/** Any variable may hold a key, but for those that every child inherits, such as HOME. */
function secretVariablesIn(text: string, variables: Environment): string[] {
  const ordinary = inheritable(variables);
  return [...text.matchAll(VARIABLE)].flatMap(([, name = '']) =>
    name in ordinary ? [] : (variables[name]?.trim() ?? []),
  );
}
