import Brain from '@lucide/svelte/icons/brain';
import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
import FileText from '@lucide/svelte/icons/file-text';
import Globe from '@lucide/svelte/icons/globe';
import Pencil from '@lucide/svelte/icons/pencil';
import Terminal from '@lucide/svelte/icons/terminal';
import Wrench from '@lucide/svelte/icons/wrench';
import type { Component } from 'svelte';
import type { CallKind } from '../../../src-main/api/views.ts';

export const CALL_ICONS: Record<CallKind, Component> = {
  read: FileText,
  edit: Pencil,
  shell: Terminal,
  fetch: Globe,
  delegate: CornerDownRight,
  think: Brain,
  other: Wrench,
};
