import { relative } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { withTimeLimit } from '../base/time-limit.ts';
import { CALL_KINDS, type Call } from './call.ts';

const MAX_PATTERN_CHARS = 500;
/** A glob becomes a regular expression, which a long name can keep busy for hours. */
const MAX_MATCH_MS = 500;
const pattern = z.string().trim().min(1).max(MAX_PATTERN_CHARS);

/** A call must match every field that is set. */
export const conditionSchema = z.strictObject({
  agent: pattern.optional(),
  kind: z.enum(CALL_KINDS).optional(),
  /** A glob. Without a slash it matches a file's name in any folder. */
  path: pattern.optional(),
  /** Text to find in the command or in the name of a tool on `/mcp`, where `*` stands for anything. */
  command: pattern.optional(),
  /** For this session alone; otherwise always. */
  session: z.string().optional(),
});

export const breakpointSchema = conditionSchema.extend({ id: z.string() });
export type Breakpoint = z.output<typeof breakpointSchema>;

export interface Occasion {
  readonly session: string;
  /** The agent's bare name and its logical id. */
  readonly agentNames: readonly string[];
  readonly folder: string;
  readonly call: Call;
  readonly paths: readonly string[];
}

const compiledGlobs = new WeakMap<Breakpoint, picomatch.Matcher>();

/** A needless stop is better than a missed one, so a glob that cannot be judged in time is hit. */
export function firstHit(
  breakpoints: readonly Breakpoint[],
  occasion: Occasion,
): Breakpoint | undefined {
  const candidates = breakpoints.filter((breakpoint) => fitsButForPath(breakpoint, occasion));
  let [current] = candidates;
  if (current?.path === undefined) return current;
  try {
    // One limit for all, as setting one costs more than matching many globs.
    return withTimeLimit(MAX_MATCH_MS, () => {
      const paths = pathsIn(occasion);
      return candidates.find((candidate) => touches((current = candidate), paths));
    });
  } catch {
    return current;
  }
}

function fitsButForPath(
  { session, agent, kind, command }: Breakpoint,
  occasion: Occasion,
): boolean {
  const { call } = occasion;
  const runs = call.command ?? call.tool;
  return (
    (session === undefined || session === occasion.session) &&
    (agent === undefined || occasion.agentNames.includes(agent)) &&
    (kind === undefined || kind === call.kind) &&
    (command === undefined || (runs !== undefined && contains(runs, command)))
  );
}

/** A command's words count as paths too. */
function pathsIn({ call, paths, folder }: Occasion): string[] {
  const words = call.command?.split(/[\s;&|<>()'"=]+/).filter(Boolean) ?? [];
  const named = [...call.paths, ...paths, ...words.map((word) => word.replace(/^\.\//, ''))];
  return [...new Set(named.flatMap((path) => [path, relative(folder, path)]))];
}

function touches(breakpoint: Breakpoint, paths: readonly string[]): boolean {
  const { path: glob } = breakpoint;
  if (glob === undefined) return true;
  const matches =
    compiledGlobs.get(breakpoint) ??
    picomatch(glob, { dot: true, nocase: true, basename: !glob.includes('/') });
  compiledGlobs.set(breakpoint, matches);
  return paths.some((path) => matches(path));
}

/** No regular expression, so that no pattern can take long. */
function contains(command: string, wanted: string): boolean {
  const text = plain(command);
  let from = 0;
  return plain(wanted)
    .split('*')
    .every((piece) => {
      const index = text.indexOf(piece, from);
      from = index + piece.length;
      return index !== -1;
    });
}

function plain(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ');
}
