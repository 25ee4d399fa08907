<script lang="ts">
  import Glyph from './Glyph.svelte';
  import { STATES, type State } from './states.ts';

  let { state }: { state: State } = $props();
</script>

<Glyph {...STATES[state]} />
