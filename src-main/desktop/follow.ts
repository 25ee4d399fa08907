import type { InboxItem, SessionView, Status } from '../api/views.ts';
import { messageOf } from '../base/refusal.ts';
import type { ApiClient } from '../api/index.ts';

export interface Glance {
  readonly status: Status;
  readonly sessions: readonly SessionView[];
  readonly inbox: readonly InboxItem[];
}

/** The fleet as it is now, and again after each change, until `signal` aborts. */
export async function* follow(operator: ApiClient, signal: AbortSignal): AsyncGenerator<Glance> {
  let sessions: readonly SessionView[] = [];
  for await (const topics of await operator.changes(undefined, { signal })) {
    const isFirst = topics.length === 0;
    if (isFirst || topics.includes('sessions')) {
      try {
        sessions = (await operator.sessions.list()).items;
      } catch (error) {
        // The list includes history. A fault there must not take Pause all and Quit away.
        console.error(`The tray cannot list the sessions: ${messageOf(error)}`);
      }
    }
    if (isFirst || topics.includes('sessions') || topics.includes('status')) {
      const inbox = (await operator.inbox.list()).items;
      yield { status: await operator.status.get(), sessions, inbox };
    }
  }
}
