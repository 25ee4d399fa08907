/** Facts, by name. Each layer adds its own by augmenting this interface. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface Events {}

/** Requests that exactly one handler acknowledges, by name. Augmented like {@link Events}. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled by augmentation
export interface Commands {}

type Listener = (payload: never) => void;
type Handler = (payload: never) => Promise<void>;

/** Delivery is synchronous and in order of subscription. */
export class Bus {
  // Lists are replaced, never changed, so a listener may unsubscribe during delivery.
  readonly #listeners = new Map<keyof Events, readonly Listener[]>();
  readonly #handlers = new Map<keyof Commands, Handler>();
  readonly #onListenerError: (error: unknown) => void;

  constructor(onListenerError: (error: unknown) => void) {
    this.#onListenerError = onListenerError;
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): Disposable {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
    return {
      [Symbol.dispose]: (): void => {
        const others = this.#listeners.get(name)?.filter((other) => other !== listener);
        this.#listeners.set(name, others ?? []);
      },
    };
  }

  /** Never throws: a faulty listener must not leave the announcer half way through a change. */
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(event as never);
      } catch (error) {
        this.#onListenerError(error);
      }
    }
  }

  handle<Name extends keyof Commands>(
    name: Name,
    handler: (command: Commands[Name]) => Promise<void>,
  ): Disposable {
    if (this.#handlers.has(name)) throw new Error(`${name} already has a handler`);
    this.#handlers.set(name, handler);
    return { [Symbol.dispose]: () => void this.#handlers.delete(name) };
  }

  async command<Name extends keyof Commands>(name: Name, command: Commands[Name]): Promise<void> {
    const handler = this.#handlers.get(name);
    if (!handler) throw new Error(`${name} has no handler`);
    await handler(command as never);
  }
}
