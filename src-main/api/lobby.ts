import { openapi } from '@orpc/openapi';
import { excerpt } from '../base/truncate.ts';
import { recordOf } from '../plane/delegation.ts';
import type { Member } from '../plane/member.ts';
import type { ApiParts } from './parts.ts';
import { forAnyCaller, forOperator, sees, type Caller } from './procedure.ts';
import { itemsOf } from './registry-items.ts';
import type { Lobby, RosterRow } from './views.ts';

const LIVE_DELEGATIONS_SHOWN = 200;
const RECENT_DELEGATIONS = 50;
/** Enough to take in a whole secret that an excerpt would cut in two. */
const MASKED_CHARS = 8192;

export const lobby = forAnyCaller
  .meta(
    openapi({ method: 'GET', path: '/lobby', summary: 'Who is here, live work and recent events' }),
  )
  .handler(({ context }): Lobby => lobbyFor(context.caller, context.parts));

export const controlPlaneState = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/control-plane/state',
      summary: 'The whole fleet in one read',
    }),
  )
  .handler(async ({ context: { parts, caller } }) => {
    const { roster, registries, history } = parts;
    const [health, recent, ...lists] = await Promise.all([
      history.health(),
      history.delegations({ limit: RECENT_DELEGATIONS }),
      ...registries
        .all()
        .map(async ({ kind }) => [kind.unit, await itemsOf(parts, kind.unit)] as const),
    ]);
    return {
      roster: rosterFor(caller, roster),
      registries: Object.fromEntries(lists),
      health,
      recent,
    };
  });

/** As much of a prompt, result or reason as the caller's lobby shows. */
export function excerptsFor(
  caller: Caller,
  { mask, policy }: ApiParts,
): (text?: string) => string | undefined {
  const showsContent =
    caller.kind === 'operator' || !policy().namespace(caller.namespace).metadataOnly;
  return (text) =>
    showsContent && text !== undefined
      ? excerpt(mask.text(text.slice(0, MASKED_CHARS)))
      : undefined;
}

function lobbyFor(caller: Caller, parts: ApiParts): Lobby {
  const { roster, router, events } = parts;
  const visible = ({ namespace }: { namespace: string }): boolean => sees(caller, namespace);
  const startOf = excerptsFor(caller, parts);

  const live = router.live().filter(visible).toArray();
  return {
    roster: rosterFor(caller, roster),
    delegations: live
      .slice(0, LIVE_DELEGATIONS_SHOWN)
      .map((work) => ({ ...recordOf(work), prompt: startOf(work.prompt) ?? '' })),
    liveCount: live.length,
    events: events
      .newestFirst()
      .filter(visible)
      .map((event) => ({ ...event, detail: startOf(event.detail) })),
  };
}

function rosterFor(caller: Caller, roster: ApiParts['roster']): RosterRow[] {
  const namespaces = roster.namespaces().filter((namespace) => sees(caller, namespace));
  return namespaces.flatMap((namespace) => roster.members(namespace).map(rosterRowOf));
}

export function rosterRowOf(member: Member): RosterRow {
  const { id, arrival, namespace, name, type, kind, instanceId, labels, capacity, gate } = member;
  const { description, serving } = member;
  const active = serving.size;
  return {
    id,
    arrival,
    namespace,
    name,
    type,
    kind,
    instanceId,
    labels,
    capacity,
    gate,
    description,
    active,
  };
}
