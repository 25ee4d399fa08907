<script lang="ts">
  import type { Component } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    variant?: 'plain' | 'primary' | 'quiet' | 'danger';
    icon?: Component;
    /** As `aria-keyshortcuts` spells it. */
    shortcut?: string;
  }

  let {
    variant = 'plain',
    icon: Icon,
    shortcut,
    disabled,
    onclick,
    children,
    ...rest
  }: Props = $props();
</script>

<!-- `aria-disabled`, because a `disabled` button drops the keyboard focus, as Step would each time. -->
<button
  type="button"
  class={variant}
  aria-disabled={disabled}
  aria-keyshortcuts={shortcut}
  onclick={(event) => {
    if (disabled) event.preventDefault();
    else onclick?.(event);
  }}
  {...rest}
>
  {#if Icon}<Icon />{/if}
  {@render children?.()}
  {#if shortcut}<kbd aria-hidden="true">{shortcut.replace('Shift+', '⇧')}</kbd>{/if}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 28px;
    padding: 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    font-weight: 500;
    white-space: nowrap;
    outline-offset: 1px;
  }
  button:hover {
    background-image: linear-gradient(var(--selected), var(--selected));
  }
  .primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .quiet {
    padding: 0 7px;
    border-color: transparent;
    background: none;
    color: var(--muted);
  }
  [aria-pressed='true'] {
    background: var(--selected);
    color: var(--text);
  }
  .danger {
    color: var(--bad);
  }
  button[aria-disabled='true'] {
    background-image: none;
    opacity: 0.45;
  }
  kbd {
    font: inherit;
    font-size: 11px;
    font-weight: 400;
  }
  :not(.primary) > kbd {
    color: var(--muted);
  }
  @container (width < 760px) {
    kbd {
      display: none;
    }
  }
</style>
