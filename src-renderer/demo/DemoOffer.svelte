<script lang="ts">
  import Sailboat from '@lucide/svelte/icons/sailboat';
  import { goTo } from '../data/route.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import StartDemo from './StartDemo.svelte';
</script>

<Empty
  icon={Sailboat}
  text="No agents are here yet. Add the ones that you have, or step through a scripted fleet that needs no account."
>
  <div class="row">
    <Button variant="primary" onclick={() => goTo('agents')}>Find my agents</Button>
    <StartDemo />
  </div>
</Empty>
