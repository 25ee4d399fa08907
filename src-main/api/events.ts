import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { ancestorsOf, type Delegation } from '../plane/delegation.ts';
import { onLobbyFacts, onOperatorFacts, type LobbyFact, type OperatorFact } from './facts.ts';
import { excerptsFor } from './lobby.ts';
import { answersWith } from './openapi.ts';
import type { ApiParts } from './parts.ts';
import { forAnyCaller, sees, type Caller } from './procedure.ts';

/** Of facts that a reader has yet to take, counted as JSON. */
const MAX_BACKLOG_CHARS = 8 * 1024 * 1024;

/** `ready` comes first, and all that happens from then on follows. The other two come last. */
type StreamFact =
  { readonly type: 'ready' } | { readonly type: 'overflow' | 'revoked'; readonly reason: string };

type Unstamped = LobbyFact | OperatorFact | StreamFact;
export type Fact = Unstamped & { readonly at: number };
type Tell = (fact: Unstamped) => void;

export const events = forAnyCaller
  .meta(
    openapi({
      method: 'GET',
      path: '/events',
      summary: 'A live stream of what happens',
      spec: answersWith(
        "Each event's data is a JSON object with `type` and `at`.",
        'text/event-stream',
      ),
    }),
  )
  .input(
    z
      .object({
        delegation: z.string().optional().describe('Only this work, all below it, and the Inbox'),
      })
      .prefault({}),
  )
  .handler(({ context: { parts, caller }, input, signal }) =>
    stream(parts, (tell) => subscribe(parts, caller, input.delegation, tell), signal),
  );

/** Ends a stream whose reader stalls, so that it neither grows nor misses facts unawares. */
async function* stream(
  { clock }: ApiParts,
  listen: (tell: Tell) => Disposable,
  signal?: AbortSignal,
): AsyncGenerator<Fact> {
  const backlog: { readonly fact: Fact; readonly size: number }[] = [];
  const state = { chars: 0, open: true };
  let wake = (): void => undefined;
  using listening = new DisposableStack();
  const close = (): void => {
    state.open = false;
    listening.dispose();
    wake();
  };
  const tell: Tell = (fact) => {
    if (!state.open) return;
    if (state.chars > MAX_BACKLOG_CHARS) {
      backlog.length = state.chars = 0;
      const reason = `The reader fell behind by over ${MAX_BACKLOG_CHARS} characters.`;
      tell({ type: 'overflow', reason });
      return;
    }
    const size = JSON.stringify(fact).length;
    backlog.push({ fact: { ...fact, at: clock.now() }, size });
    state.chars += size;
    if (fact.type === 'overflow' || fact.type === 'revoked') close();
    wake();
  };

  listening.use(listen(tell));
  signal?.addEventListener('abort', close);
  tell({ type: 'ready' });
  while (!signal?.aborted && (state.open || backlog.length > 0)) {
    const next = backlog.shift();
    state.chars -= next?.size ?? 0;
    if (next) yield next.fact;
    else await new Promise<void>((resolve) => (wake = resolve));
  }
}

function subscribe(
  parts: ApiParts,
  caller: Caller,
  top: string | undefined,
  tell: Tell,
): Disposable {
  const { bus, mask, router } = parts;
  const subscriptions = new DisposableStack();
  const followed = new Set<string | undefined>();
  const follows = (work: Delegation): boolean => {
    if (!sees(caller, work.namespace)) return false;
    if (top === undefined) return true;
    if (work.id === top || ancestorsOf(work).some(({ id }) => id === top)) followed.add(work.id);
    return followed.has(work.id);
  };
  if (top !== undefined) router.live().forEach(follows);

  const audience = {
    hearsOf: (namespace: string) => top === undefined && sees(caller, namespace),
    follows,
    shown: (text?: string) =>
      caller.kind === 'operator' ? mask.data(text) : excerptsFor(caller, parts)(text),
  };
  subscriptions.use(onLobbyFacts(parts, audience, tell));
  subscriptions.use(
    caller.kind === 'operator'
      ? onOperatorFacts(parts, (fact) => {
          if (top === undefined || concerns(followed, fact)) tell(fact);
        })
      : bus.on('identity.revoked', ({ type, namespace }) => {
          const reason = "An observer's key was revoked. Connect again if it was not yours.";
          if (type === 'observer' && sees(caller, namespace)) tell({ type: 'revoked', reason });
        }),
  );
  return subscriptions;
}

function concerns(work: ReadonlySet<string | undefined>, fact: OperatorFact): boolean {
  if (fact.type === 'session.changed') return work.has(fact.session.delegation);
  if (fact.type === 'session.transcribed') return work.has(fact.entry.delegation);
  return fact.type === 'inbox.added' || fact.type === 'inbox.removed';
}
