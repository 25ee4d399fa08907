<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Button from '../../ui/Button.svelte';
  import { consoleHref } from '../address.ts';
  import type { ConsoleKind } from '../kinds.ts';
  import type { EditMode } from './draft.svelte.ts';

  interface Props {
    kind: ConsoleKind;
    title: string;
    mode: EditMode;
    dirty: boolean;
    canTest: boolean;
    canSave: boolean;
    onmode: (mode: EditMode) => void;
    ontest: () => void;
    onsave: () => void;
    oncancel: () => void;
  }

  let { kind, title, mode, dirty, canTest, canSave, onmode, ontest, onsave, oncancel }: Props =
    $props();

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 's' && (event.ctrlKey || event.metaKey) && canSave) onsave();
  }
</script>

<svelte:window {onkeydown} />

<header class="bar row">
  <a class="row muted numeric" href={consoleHref(kind.unit)}>{kind.title}<ChevronRight /></a>
  <h1 class="grow truncate">{title}</h1>
  <div class="modes row" role="group" aria-label="Edit as">
    <Button variant="quiet" aria-pressed={mode === 'form'} onclick={() => onmode('form')}>
      Form
    </Button>
    <Button variant="quiet" aria-pressed={mode === 'yaml'} onclick={() => onmode('yaml')}>
      YAML
    </Button>
  </div>
  <Button variant="quiet" onclick={oncancel}>{dirty ? 'Discard' : 'Close'}</Button>
  <Button disabled={!canTest} onclick={ontest}>Test</Button>
  <Button
    variant="primary"
    aria-keyshortcuts="Control+S Meta+S"
    disabled={!canSave}
    onclick={onsave}
  >
    Save
  </Button>
</header>

<style>
  a {
    flex: none;
  }
  a:hover {
    color: var(--text);
  }
  .modes {
    flex: none;
    gap: 2px;
    padding-right: 8px;
    border-right: 1px solid var(--line);
  }
</style>
