import type { Tool as Listing } from '@modelcontextprotocol/server';
import type { Clock } from '../../base/clock.ts';
import { messageOf, Refusal } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';
import { within } from '../../base/within.ts';
import { CALL_TOOL, SEARCH_TOOLS, SERVER_MARK } from '../../gate/tool-call.ts';
import { MAX_LISTED_TOOLS } from '../../runtimes/agent-schema.ts';
import type { Session } from '../../sessions/session.ts';
import type { Tool, ToolCaller, ToolSource } from '../tool.ts';
import type { Gateway } from './gateway.ts';
import { searchThenCall } from './search.ts';
import type { ServerPool } from './server-pool.ts';

/** How long a list waits for a server's first start. Tools that come later are announced. */
const LIST_GRACE_MS = 2000;

/** The registered servers' tools, as each caller may see them. */
export class GatewaySource implements ToolSource {
  readonly #gateway: Gateway;
  readonly #clock: Clock;
  readonly #told = new WeakMap<Session, Set<string>>();

  constructor(gateway: Gateway, clock: Clock) {
    this.#gateway = gateway;
    this.#clock = clock;
  }

  async list(caller: ToolCaller): Promise<Listing[]> {
    const agent = caller.session?.agent;
    for (const name of agent?.mcpServers ?? []) this.#tell(caller, this.#gateway.whyNot(name));
    const lists = await this.#listsFor(caller);
    const listings = lists.flatMap((list) => list ?? []);
    const tooMany = listings.length > (agent?.maxListedTools ?? MAX_LISTED_TOOLS);
    // An agent that ignores announcements can still reach a late server's tools by searching.
    if (!tooMany && !lists.includes(undefined)) return listings;
    return [...(tooMany ? [] : listings), ...this.#searchFor(caller).map((tool) => tool.listing)];
  }

  async find(name: string, caller: ToolCaller): Promise<Tool | undefined> {
    if (name === SEARCH_TOOLS || name === CALL_TOOL) {
      return this.#searchFor(caller).find(({ listing }) => listing.name === name);
    }
    if (!name.includes(SERVER_MARK)) return undefined;
    const pool = this.#poolOf(name, caller);
    const { listing } = await pool
      .instanceFor(caller)
      .offer(name)
      .catch((error: unknown) => {
        throw pool.blame(error);
      });
    // Looked up again, since the entry may change or go while the call is held.
    return { listing, run: (input, call) => this.#poolOf(name, caller).call(name, input, call) };
  }

  #poolOf(tool: string, caller: ToolCaller): ServerPool {
    const [server = ''] = tool.split(SERVER_MARK, 1);
    const pool = this.#gateway.poolsFor(caller).find(({ entry }) => entry.name === server);
    if (pool) return pool;
    const isNamed = caller.session?.agent.mcpServers.includes(server);
    const cause = isNamed ? this.#gateway.whyNot(server) : undefined;
    throw new Refusal('not-found', cause ?? `There is no tool "${excerpt(tool)}".`);
  }

  #searchFor(caller: ToolCaller): Tool[] {
    const servers = this.#gateway.poolsFor(caller).map(({ entry }) => entry.name);
    return searchThenCall(servers, async () =>
      (await this.#listsFor(caller)).flatMap((list) => list ?? []),
    );
  }

  /** One list for each of the caller's servers, or nothing for one that has yet to give any. */
  #listsFor(caller: ToolCaller): Promise<(Listing[] | undefined)[]> {
    const lists = this.#gateway.poolsFor(caller).map(async (pool) => {
      const instance = pool.instanceFor(caller);
      instance.refreshOffers();
      const learning = instance
        .learnOffers()
        .catch((error: unknown) => this.#tell(caller, messageOf(pool.blame(error))));
      const grace = instance.since + LIST_GRACE_MS - this.#clock.monotonic();
      if (grace > 0) await within(this.#clock, grace, learning);
      return instance.offers && [...instance.offers.values()].map(({ listing }) => listing);
    });
    return Promise.all(lists);
  }

  /** Writes to a session's transcript, each thing once. */
  #tell({ session }: ToolCaller, notice: string | undefined): void {
    if (!session?.open || notice === undefined) return;
    const told = this.#told.getOrInsertComputed(session, () => new Set());
    if (!told.has(notice)) session.notice(notice);
    told.add(notice);
  }
}
