import type { Events } from '../base/bus.ts';
import { sleep } from '../base/clock.ts';
import { answersWith } from './openapi.ts';
import type { ApiParts } from './parts.ts';
import { forOperator } from './procedure.ts';
import type { Topic } from './views.ts';

/** However busy the fleet, a reader is told no more often than this. */
const QUIET_MS = 80;

const WORK: readonly Topic[] = ['lobby', 'status'];

/** Who is here decides whom a ritual reaches. */
const ROSTER: readonly Topic[] = ['lobby', 'registries'];

const TOPICS_OF = {
  'member.joined': ROSTER,
  'member.changed': ROSTER,
  'member.left': ROSTER,
  'delegation.refused': ['lobby'],
  'delegation.queued': WORK,
  'delegation.started': [...WORK, 'registries'],
  'delegation.ended': [...WORK, 'registries'],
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
} as const satisfies Partial<Record<keyof Events, readonly Topic[]>>;

export const changes = forOperator
  .route({
    method: 'GET',
    path: '/changes',
    summary: 'A stream that names what to read again',
    spec: answersWith("Each event's data is a JSON list of topics.", 'text/event-stream'),
  })
  .handler(({ context, signal }) => watch(context.parts, signal));

/** Names pile up in a set, so a slow reader costs nothing. The first batch is empty. */
async function* watch({ bus, clock }: ApiParts, signal?: AbortSignal): AsyncGenerator<Topic[]> {
  const stale = new Set<Topic>();
  let wake = (): void => undefined;
  const mark = (topics: readonly Topic[]): void => {
    if (stale.size === 0) wake();
    for (const topic of topics) stale.add(topic);
  };

  using subscriptions = new DisposableStack();
  for (const [event, topics] of Object.entries(TOPICS_OF)) {
    subscriptions.use(bus.on(event as keyof typeof TOPICS_OF, () => mark(topics)));
  }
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

declare module '../base/bus.ts' {
  interface Events {
    'server.changed': undefined;
    'demo.changed': undefined;
  }
}
