import { on } from 'svelte/events';

/** How near the end, in pixels, still counts as at it. */
const SLACK = 24;
/** Within this many pixels of either end, more is worth reading. */
const NEAR = 1500;
const INPUTS = ['wheel', 'keydown', 'pointerdown'];
const UPWARD_KEYS = new Set(['Home', 'PageUp', 'ArrowUp']);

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
    /** The person has asked to go up, and the view is still at the end. */
    let leaving = false;
    const stopListening = on(viewport, 'scroll', () => {
      // Measuring rows moves the view too, but then the height changes with it.
      const scrolledUp = viewport.scrollTop < lastTop && viewport.scrollHeight >= lastHeight;
      leaving &&= atEnd() && viewport.scrollTop <= lastTop;
      if (atEnd() && !leaving) this.#following = true;
      else if (this.#touched && scrolledUp) this.#following = false;
      this.behind = !this.#following && !atEnd();
      lastTop = viewport.scrollTop;
      lastHeight = viewport.scrollHeight;
    });

    const onInput = (input: Event): void => {
      this.#touched = true;
      // Now, since a row that is measured before the view has got far would pull it back.
      if (!headsUp(input) || viewport.scrollTop === 0) return;
      this.release();
      leaving = true;
      lastTop = viewport.scrollTop;
    };
    const stops = INPUTS.map((input) => on(viewport, input, onInput, { passive: true }));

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

function headsUp(input: Event): boolean {
  if (input instanceof WheelEvent) return input.deltaY < 0;
  return input instanceof KeyboardEvent && UPWARD_KEYS.has(input.key);
}
