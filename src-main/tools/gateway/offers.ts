import { hash } from 'node:crypto';
import type { Tool as Listing } from '@modelcontextprotocol/server';
import type { Mask } from '../../base/mask.ts';
import { nearest } from '../../base/nearest.ts';
import { SERVER_MARK } from '../../gate/tool-call.ts';
import type { ServerEntry } from './schema.ts';

/** A model's API refuses a whole request over one name that is longer, or has other characters. */
const MAX_NAME_LENGTH = 64;
const UNFIT = /[^\w-]/g;
const HASH_LENGTH = 6;
const HEADER_MARK = 'x-mcp-header';

export interface ToolOffer {
  /** As agents see it. */
  readonly listing: Listing;
  /** As its server lists it. */
  readonly original: Listing;
}

/** The tools that agents may list and call, by the names that they use. */
export type ToolOffers = ReadonlyMap<string, ToolOffer>;

export function toolOffersOf(
  entry: ServerEntry,
  tools: readonly Listing[],
  mask: Mask,
): ToolOffers {
  const offers = tools.flatMap((original) => {
    const name = publicName(entry.name, original.name);
    const isNamed = (written: string): boolean => names(written, entry, original);
    if (entry.excludeTools.some(isNamed) || entry.allowedTools?.some(isNamed) === false) return [];
    // The gateway runs no tasks, so it neither offers them nor lists a tool that needs one.
    const { execution, ...listing } = mask.data(original);
    if (execution?.taskSupport === 'required') return [];
    // It would no longer describe the result, which is wrapped in an object.
    if (listing.outputSchema?.type !== 'object') delete listing.outputSchema;
    const inputSchema = withoutHeaderMarks(listing.inputSchema);
    return [[name, { original, listing: { ...listing, name, inputSchema } }] as const];
  });
  return new Map(offers);
}

/** A misspelt name in `excludeTools` leaves the tool callable, so it must not pass unnoticed. */
export function doubtAbout(entry: ServerEntry, tools: readonly Listing[]): string | undefined {
  for (const field of ['excludeTools', 'allowedTools'] as const) {
    const stray = entry[field]?.find((written) => !tools.some((it) => names(written, entry, it)));
    if (stray === undefined) continue;
    const meant = nearest(
      stray,
      tools.map(({ name }) => name),
    );
    const hint = meant === undefined ? '' : ` Did you mean "${meant}"?`;
    return `${field}: the server has no tool "${stray}".${hint}`;
  }
  return undefined;
}

/**
 * These ask a client to repeat an argument in a header, which its server must then check. That is
 * between the gateway and the server, and a mark that is malformed would hide the tool from agents.
 */
function withoutHeaderMarks(schema: Listing['inputSchema']): Listing['inputSchema'] {
  const kept = (key: string, value: unknown): unknown =>
    key === HEADER_MARK && typeof value === 'string' ? undefined : value;
  return JSON.parse(JSON.stringify(schema, kept)) as Listing['inputSchema'];
}

function names(written: string, server: ServerEntry, { name }: Listing): boolean {
  const wanted = written.trim().toLowerCase();
  return wanted === name.toLowerCase() || wanted === publicName(server.name, name).toLowerCase();
}

function publicName(server: string, tool: string): string {
  const name = server + SERVER_MARK + tool;
  const fit = name.replace(UNFIT, '_');
  if (fit === name && name.length <= MAX_NAME_LENGTH) return name;
  const suffix = hash('sha256', name).slice(0, HASH_LENGTH);
  return `${fit.slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1)}_${suffix}`;
}
