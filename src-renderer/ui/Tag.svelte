<script lang="ts">
  let { text }: { text: string } = $props();
</script>

<span class="truncate muted">{text}</span>

<style>
  span {
    flex: none;
    max-width: 100%;
    padding: 0 6px;
    border: 1px solid var(--line);
    border-radius: 4px;
    font-size: 11px;
    line-height: 18px;
  }
</style>
