<script lang="ts">
  let { label, text }: { label: string; text: string } = $props();
</script>

<figure>
  <figcaption class="muted small">{label}</figcaption>
  <pre>{text}</pre>
</figure>

<style>
  figure {
    padding: 6px 12px 8px;
  }
</style>
