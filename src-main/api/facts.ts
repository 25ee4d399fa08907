import type { Events } from '../base/bus.ts';
import { Groups } from '../base/groups.ts';
import { recordOf, type Delegation, type DelegationRecord } from '../plane/delegation.ts';
import type { ChangeRecord } from '../registry/change.ts';
import { heldCallsIn, inboxOf } from './inbox.ts';
import { rosterRowOf } from './lobby.ts';
import type { ApiParts } from './parts.ts';
import type { InboxItem, RosterRow, SessionView, TranscriptEntry } from './views.ts';

/** What happens in a lobby. */
export type LobbyFact =
  | { readonly type: 'agent.joined' | 'agent.changed' | 'agent.left'; readonly agent: RosterRow }
  | {
      readonly type: 'delegation.queued' | 'delegation.started' | 'delegation.ended';
      readonly delegation: DelegationRecord;
    }
  | { readonly type: 'delegation.refused'; readonly from: string; readonly reason?: string };

/** What only the operator hears of. */
export type OperatorFact =
  | { readonly type: 'session.changed'; readonly session: SessionView }
  | { readonly type: 'session.transcribed'; readonly entry: TranscriptEntry }
  | { readonly type: 'inbox.added'; readonly item: InboxItem }
  | { readonly type: 'inbox.removed'; readonly id: string }
  | { readonly type: 'configuration.changed'; readonly change: ChangeRecord }
  | { readonly type: 'thread.changed'; readonly id: string };

/** Which facts a reader gets, and how much of each prompt, result and reason. */
export interface Audience {
  readonly hearsOf: (namespace: string) => boolean;
  readonly follows: (work: Delegation) => boolean;
  readonly shown: (text?: string) => string | undefined;
}

export function onLobbyFacts(
  { bus }: ApiParts,
  { hearsOf, follows, shown }: Audience,
  tell: (fact: LobbyFact) => void,
): Disposable {
  const subscriptions = new DisposableStack();
  const ofAgent = (
    type: 'agent.joined' | 'agent.changed' | 'agent.left',
    member: Events['member.joined'],
  ): void => {
    if (hearsOf(member.namespace)) tell({ type, agent: rosterRowOf(member) });
  };
  subscriptions.use(bus.on('member.joined', (member) => ofAgent('agent.joined', member)));
  subscriptions.use(bus.on('member.changed', (member) => ofAgent('agent.changed', member)));
  subscriptions.use(bus.on('member.left', ({ member }) => ofAgent('agent.left', member)));

  for (const type of ['delegation.queued', 'delegation.started', 'delegation.ended'] as const) {
    const ofWork = (work: Delegation): void => {
      if (!follows(work)) return;
      const { prompt, result, error, ...rest } = recordOf(work);
      const texts = { prompt: shown(prompt) ?? '', result: shown(result), error: shown(error) };
      tell({ type, delegation: { ...rest, ...texts } });
    };
    subscriptions.use(bus.on(type, ofWork));
  }
  subscriptions.use(
    bus.on('delegation.refused', ({ request: { namespace, initiator }, refusal }) => {
      if (!hearsOf(namespace)) return;
      tell({ type: 'delegation.refused', from: initiator.id, reason: shown(refusal.message) });
    }),
  );
  return subscriptions;
}

export function onOperatorFacts(parts: ApiParts, tell: (fact: OperatorFact) => void): Disposable {
  const { bus, mask } = parts;
  // The Inbox's ids by the session that holds them, so that a change costs only its own share.
  const known = new Groups<string | undefined, string>();
  for (const item of inboxOf(parts))
    known.add(item.kind === 'call' ? item.session : undefined, item.id);
  const compareInbox = (holder: string | undefined, items: readonly InboxItem[]): void => {
    const before = new Set(known.of(holder));
    for (const id of before.difference(new Set(items.map((item) => item.id)))) {
      known.delete(holder, id);
      tell({ type: 'inbox.removed', id });
    }
    for (const item of items.filter(({ id }) => !before.has(id))) {
      known.add(holder, item.id);
      tell({ type: 'inbox.added', item: mask.data(item) });
    }
  };

  const subscriptions = new DisposableStack();
  for (const subscription of [
    bus.on('session.changed', (session) => tell({ type: 'session.changed', session })),
    bus.on('session.transcribed', ({ entry }) => tell({ type: 'session.transcribed', entry })),
    bus.on('session.changed', (session) =>
      compareInbox(
        session.id,
        heldCallsIn(session).filter((hold) => hold.needsApproval),
      ),
    ),
    bus.on('questions.changed', () => compareInbox(undefined, parts.questions.list())),
    bus.on('configuration.changed', (change) => tell({ type: 'configuration.changed', change })),
    bus.on('thread.changed', (id) => tell({ type: 'thread.changed', id })),
  ]) {
    subscriptions.use(subscription);
  }
  return subscriptions;
}
