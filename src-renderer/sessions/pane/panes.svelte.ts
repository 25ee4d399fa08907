import CircleDot from '@lucide/svelte/icons/circle-dot';
import FileDiff from '@lucide/svelte/icons/file-diff';
import ListTree from '@lucide/svelte/icons/list-tree';

export const PANES = [
  { name: 'Tree', icon: ListTree },
  { name: 'Changes', icon: FileDiff },
  { name: 'Breakpoints', icon: CircleDot },
] as const;

/** Shared, so that the pane stays open while the person moves through a tree. */
export const pane = $state<{ open?: (typeof PANES)[number]['name'] }>({});
