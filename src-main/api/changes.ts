import { openapi } from '@orpc/openapi';
import type { Events } from '../base/bus.ts';
import { sleep, type Clock } from '../base/clock.ts';
import { answersWith } from './openapi.ts';
import type { ApiParts } from './parts.ts';
import { forOperator } from './procedure.ts';
import type { Topic } from './views.ts';

type Mark = (topics: readonly Topic[]) => void;
type TopicsByEvent = Partial<Record<keyof Events, readonly Topic[]>>;

/** However busy the fleet, a reader is told no more often than this. */
const QUIET_MS = 80;
/** Programs hand over work faster than anybody reads, so past this many facts the rest wait. */
const FACTS_BEFORE_FLOOD = 50;
const FLOOD_MS = 1000;

/** An entry's row shows its recent runs, queued ones included. */
const WORK: readonly Topic[] = ['lobby', 'status', 'registries'];
/** These can come in a flood. */
const TOPICS_OF_WORK = {
  'delegation.refused': ['lobby'],
  'delegation.queued': WORK,
  'delegation.started': WORK,
  'delegation.ended': WORK,
} as const satisfies TopicsByEvent;
/** Who is here decides whom a ritual reaches. */
const ROSTER: readonly Topic[] = ['lobby', 'registries'];

const TOPICS_OF = {
  'member.joined': ROSTER,
  'member.changed': ROSTER,
  'member.left': ROSTER,
  'session.changed': ['sessions', 'inbox', 'status'],
  'questions.changed': ['inbox', 'status'],
  'orders.changed': ['orders'],
  'thread.changed': ['threads'],
  'sessions.paused-all': ['status'],
  'settings.changed': ['status'],
  'history.changed': ['status'],
  'server.changed': ['status'],
  'demo.changed': ['status'],
  'keys.changed': ['keys'],
  'registry.changed': ['agents', 'presets', 'registries'],
  'registry.status': ['registries'],
  'configuration.changed': ['registries'],
  'preset.changed': ['presets'],
} as const satisfies TopicsByEvent;

export const changes = forOperator
  .meta(
    openapi({
      method: 'GET',
      path: '/changes',
      summary: 'A stream that names what to read again',
      spec: answersWith("Each event's data is a JSON list of topics.", 'text/event-stream'),
    }),
  )
  .handler(({ context, signal }) => watch(context.parts, signal));

/** Names pile up in a set, so a slow reader costs nothing. The first batch is empty. */
async function* watch({ bus, clock }: ApiParts, signal?: AbortSignal): AsyncGenerator<Topic[]> {
  const stale = new Set<Topic>();
  let wake = (): void => undefined;
  const mark: Mark = (topics) => {
    if (stale.size === 0) wake();
    for (const topic of topics) stale.add(topic);
  };

  using subscriptions = new DisposableStack();
  const follow = (table: TopicsByEvent, onEvent: Mark): void => {
    for (const [event, topics] of Object.entries(table)) {
      subscriptions.use(bus.on(event as keyof Events, () => onEvent(topics)));
    }
  };
  follow(TOPICS_OF, mark);
  follow(TOPICS_OF_WORK, subscriptions.use(throttled(clock, mark)).mark);
  subscriptions.use(
    bus.on('session.transcribed', ({ entry }) => mark([`transcript:${entry.session}`])),
  );
  signal?.addEventListener('abort', () => wake());

  while (!signal?.aborted) {
    const batch = [...stale];
    stale.clear();
    yield batch;
    await sleep(clock, QUIET_MS, signal);
    if (stale.size === 0 && !signal?.aborted)
      await new Promise<void>((resolve) => (wake = resolve));
  }
}

/** Passes on the first facts of each second, and the rest as one at its end. */
function throttled(clock: Clock, mark: Mark): Disposable & { readonly mark: Mark } {
  const heldBack = new Set<readonly Topic[]>();
  let facts = 0;
  let second: Disposable | undefined;
  const endSecond = (): void => {
    for (const topics of heldBack) mark(topics);
    heldBack.clear();
    facts = 0;
  };
  return {
    mark: (topics): void => {
      if (++facts === 1) second = clock.after(FLOOD_MS, endSecond);
      if (facts <= FACTS_BEFORE_FLOOD) mark(topics);
      else heldBack.add(topics);
    },
    [Symbol.dispose]: () => second?.[Symbol.dispose](),
  };
}

declare module '../base/bus.ts' {
  interface Events {
    'server.changed': undefined;
    'demo.changed': undefined;
  }
}
