import { SvelteMap } from 'svelte/reactivity';
import type { Ritual } from '../../src-main/api/wiring.ts';
import { api } from '../data/api.ts';

const asked = new Set<string>();
const wordsByRule = new SvelteMap<string, string>();

/** Reactive: a schedule's rule turns into words, which are asked for only once it is on screen. */
export function aboutOf({ unit, about }: Ritual): string | undefined {
  if (unit !== 'schedules' || about === undefined) return about;
  if (!asked.has(about)) {
    asked.add(about);
    api.rituals.previewSchedule({ schedule: about }).then(
      ({ words, next }) => wordsByRule.set(about, next.length > 1 ? words : `${words}, ${about}`),
      () => asked.delete(about),
    );
  }
  return wordsByRule.get(about) ?? about;
}
