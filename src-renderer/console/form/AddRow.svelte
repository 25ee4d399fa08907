<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Button from '../../ui/Button.svelte';

  interface Props {
    label: string;
    /** The default that holds until something is added. */
    otherwise?: string;
    onclick: () => void;
  }

  let { label, otherwise, onclick }: Props = $props();
</script>

<div class="row">
  <Button variant="quiet" icon={Plus} aria-label="Add to {label}" {onclick}>Add</Button>
  {#if otherwise}<span class="muted truncate">{otherwise} (default)</span>{/if}
</div>

<style>
  div {
    height: 30px;
    margin-left: -8px;
  }
</style>
