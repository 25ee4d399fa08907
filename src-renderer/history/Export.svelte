<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { Attempt } from '../data/attempt.svelte.ts';
  import Button from '../ui/Button.svelte';

  interface Props {
    format: string;
    read: () => Promise<File>;
    /** The screen shows its error. */
    attempt: Attempt;
  }

  let { format, read, attempt }: Props = $props();

  /** The window asks the person where a download goes. */
  async function save(): Promise<void> {
    const file = await read();
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    URL.revokeObjectURL(href);
  }
</script>

<Button
  variant="quiet"
  icon={Download}
  aria-label="Export as {format}"
  title="Export as {format}"
  disabled={attempt.pending}
  onclick={() => attempt.run(save)}
>
  {format}
</Button>
