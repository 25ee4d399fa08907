import type { Bus } from '../../src-main/base/bus.ts';
import { newId } from '../../src-main/base/ids.ts';
import type { Call } from '../../src-main/gate/call.ts';
import type { Delegation, Outcome } from '../../src-main/plane/delegation.ts';
import type { SessionView } from '../../src-main/sessions/view.ts';

/** Announces work on the bus, as the router and sessions do. */
export function announcer(bus: Bus, namespace = 'open') {
  let seq = 0;
  return {
    start(prompt: string, fields: Partial<Delegation> = {}) {
      const id = newId();
      const work: Delegation = {
        ...{ id, alias: id, rootId: id, namespace, prompt, status: 'running' },
        ...{ initiator: { id: 'operator' }, target: { name: 'echo' }, to: `${namespace}/echo` },
        ...{ chain: [], depth: 0, admission: 1, createdAt: 1000, startedAt: 1001 },
        ...fields,
      };
      bus.emit('delegation.started', work);
      return work;
    },
    end(work: Delegation, fields: Partial<Outcome> = {}, endedAt = work.createdAt + 2) {
      const outcome: Outcome = { cause: 'reported', status: 'completed', ...fields };
      const ending = { status: outcome.status, endedAt, outcome };
      bus.emit('delegation.ended', Object.assign(work, ending));
      return work;
    },
    session(id: string, fields: Partial<SessionView> = {}) {
      bus.emit('session.changed', {
        ...{ id, namespace, agent: 'echo', from: 'operator', title: 'Title', cwd: '/tmp' },
        ...{ mode: 'run', approval: 'ask', state: 'running', gate: 'every-call' },
        ...{ turns: 1, calls: 0, usage: {}, createdAt: 1000, live: true, stalled: false },
        ...{ queue: [], held: [], background: [], stillRunning: [], pauseRequested: false },
        ...fields,
      });
    },
    call({ id: delegation, session = '' }: Delegation, fields: Partial<Call>) {
      const call: Call = { id: 'c', kind: 'edit', title: 'Edit', paths: [], diffs: [], ...fields };
      const event = { type: 'call', call, status: 'completed' } as const;
      const entry = { session, delegation, seq: ++seq, at: 1, event };
      bus.emit('session.transcribed', { namespace, entry });
    },
    say(session: string, text: string) {
      const event = { type: 'text', role: 'message', text } as const;
      bus.emit('session.transcribed', { namespace, entry: { session, seq: ++seq, at: 1, event } });
    },
  };
}
