import { on } from 'svelte/events';

/** How near the end, in pixels, still counts as at it. */
const SLACK = 24;
/** Within this many pixels of either end, more is worth reading. */
const NEAR = 1500;
const INPUTS = ['wheel', 'keydown', 'pointerdown'];

/** Where the person is in the rows that are loaded. */
export interface ScrollPosition {
  readonly following: boolean;
  readonly nearStart: boolean;
  readonly nearEnd: boolean;
}

/** Keeps a scrolling element at its end as it grows, until the person scrolls up to read. */
export class Follower {
  /** There is more below, and the view is not going there. */
  behind = $state(false);
  #following = true;
  /** Until the person touches the view, a move up is only the list measuring its rows. */
  #touched = false;
  #viewport?: HTMLElement;
  readonly #endIsLoaded: () => boolean;

  constructor(endIsLoaded: () => boolean) {
    this.#endIsLoaded = endIsLoaded;
  }

  get place(): ScrollPosition {
    // A view that is hidden or gone needs nothing.
    if (!this.#viewport?.clientHeight)
      return { following: this.#following, nearStart: false, nearEnd: false };
    const { scrollTop, scrollHeight, clientHeight } = this.#viewport;
    return {
      following: this.#following,
      // A view that is on its way to the end is near the start only if there is little to scroll.
      nearStart: (this.#following ? scrollHeight - clientHeight : scrollTop) < NEAR,
      nearEnd: scrollHeight - scrollTop - clientHeight < NEAR,
    };
  }

  readonly attach = (viewport: HTMLElement): (() => void) => {
    this.#viewport = viewport;
    const atEnd = (): boolean =>
      this.#endIsLoaded() &&
      viewport.scrollHeight - viewport.scrollTop - viewport.clientHeight <= SLACK;

    const sizes = new ResizeObserver(() => {
      if (this.#following) viewport.scrollTop = viewport.scrollHeight;
      else this.behind = !atEnd();
    });
    for (const element of [viewport, ...viewport.children]) sizes.observe(element);

    let lastTop = 0;
    let lastHeight = 0;
    const stopListening = on(viewport, 'scroll', () => {
      // Measuring rows moves the view too, but then the height changes with it.
      const scrolledUp = viewport.scrollTop < lastTop && viewport.scrollHeight >= lastHeight;
      this.#following = atEnd() || (this.#following && !(this.#touched && scrolledUp));
      this.behind = !this.#following;
      lastTop = viewport.scrollTop;
      lastHeight = viewport.scrollHeight;
    });

    const stops = INPUTS.map((input) =>
      on(viewport, input, () => (this.#touched = true), { passive: true }),
    );

    return () => {
      sizes.disconnect();
      for (const stop of [stopListening, ...stops]) stop();
    };
  };

  readonly catchUp = (): void => {
    this.#following = true;
    this.#touched = false;
    this.#viewport?.scrollTo({ top: this.#viewport.scrollHeight });
  };

  /** Leaves the view where it is, as when the person opens something to read it. */
  release(): void {
    this.#following = false;
  }
}
