import { createSubscriber } from 'svelte/reactivity';
import type { Topic } from '../../src-main/api/views.ts';
import { Attempt } from './attempt.svelte.ts';
import type { Changes } from './changes.ts';
import { oneAtATime } from './one-at-a-time.ts';

/** A part of the fleet's state, kept fresh for as long as something on screen uses it. */
export class Live<T> {
  #value = $state.raw<T>();
  readonly #reading = new Attempt();
  readonly #use: () => void;

  constructor(changes: Changes, topic: Topic, read: (previous?: T) => Promise<T>) {
    const refresh = oneAtATime(() =>
      this.#reading.run(async () => {
        this.#value = await read(this.#value);
      }),
    );
    this.#use = createSubscriber(() => {
      refresh();
      return changes.watch(topic, refresh);
    });
  }

  /** Absent until the first read is done. A failed read leaves the last value. */
  get value(): T | undefined {
    this.#use();
    return this.#value;
  }

  get error(): string | undefined {
    this.#use();
    return this.#reading.error;
  }
}
