<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } =
    $props();
  const id = $props.id();

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    // The browser restores the focus when a dialog is closed, but not when it is removed.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog aria-labelledby={id} {onclose} {@attach show}>
  <h2 {id}>{title}</h2>
  {@render children()}
</dialog>

<style>
  dialog {
    width: min(520px, 100vw - 48px);
    max-height: 84vh;
    margin: 10vh auto auto;
    padding: var(--gutter);
    border: 1px solid var(--line-strong);
    border-radius: 10px;
    background: var(--canvas);
    color: inherit;
    box-shadow: 0 16px 48px #0003;
  }
  dialog::backdrop {
    background: light-dark(#10182833, #00000080);
  }
  h2 {
    margin-bottom: 14px;
    font-size: 15px;
    overflow-wrap: anywhere;
  }
</style>
