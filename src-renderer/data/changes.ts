import type { Topic } from '../../src-main/api/views.ts';

interface Watcher {
  readonly topic: Topic;
  readonly changed: () => void;
}

/** Shares the fleet's one stream of changes among all that the window shows. */
export class Changes {
  readonly #watchers = new Set<Watcher>();

  watch(topic: Topic, changed: () => void): () => void {
    const watcher = { topic, changed };
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Settles when the stream ends. */
  async follow(stream: AsyncIterable<readonly Topic[]>): Promise<void> {
    let first = true;
    for await (const topics of stream) {
      // Whatever was read before the stream opened may be stale already.
      for (const { topic, changed } of this.#watchers)
        if (first || topics.includes(topic)) changed();
      first = false;
    }
  }
}
