import type { IncomingMessage } from 'node:http';
import type { Fact } from '../api/events.ts';
import { connectionLost, piecesOf, send } from './request.ts';

const DATA = 'data: ';

/** The JSON of each server-sent event. Flotilla writes each on one line. */
export async function* eventsIn<Data>(response: IncomingMessage): AsyncGenerator<Data> {
  let unfinished = '';
  for await (const piece of piecesOf(response)) {
    const [first = '', ...others] = piece.split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith(DATA)) yield JSON.parse(line.slice(DATA.length)) as Data;
    }
  }
}

/** Facts without end. After an `overflow` it connects again, and so gives another `ready`. */
export async function* liveFacts(query: { delegation?: string } = {}): AsyncGenerator<Fact> {
  for (;;) {
    let last: Fact | undefined;
    for await (last of eventsIn<Fact>(await send('GET', '/events', query))) yield last;
    if (last?.type !== 'overflow') throw connectionLost();
  }
}
