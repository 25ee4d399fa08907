import { SvelteMap } from 'svelte/reactivity';
import type { Draft } from './draft.svelte.ts';

/** Drafts by their address, so that a visit to another screen loses no typing. */
export const unsaved = new SvelteMap<string, Draft>();
