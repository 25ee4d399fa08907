<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Ritual } from '../../../src-main/api/wiring.ts';
  import { api } from '../../data/api.ts';
  import { Attempt } from '../../data/attempt.svelte.ts';
  import { changes } from '../../data/fleet.ts';
  import { Live } from '../../data/live.svelte.ts';
  import { goTo, hrefOf } from '../../data/route.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Problem from '../../ui/Problem.svelte';
  import Tag from '../../ui/Tag.svelte';
  import { aboutOf } from '../about.ts';
  import { formHref, NOUNS } from '../places.ts';
  import RunButton from './RunButton.svelte';
  import RunRow from './RunRow.svelte';
  import WorkflowRun from './WorkflowRun.svelte';

  /** Its unit and name are fixed for the life of the component. */
  let { ritual }: { ritual: Ritual } = $props();

  const { unit, name } = $derived(ritual);
  const about = $derived(aboutOf(ritual));
  const runs = new Live(changes, 'registries', () => api.rituals.runs({ unit, name }));
  const starting = new Attempt();
  const items = $derived(runs.value?.items ?? []);
  const newest = $derived(items[0]?.id);
  /** A new run takes the place of the one that was chosen. */
  let chosen = $derived(newest);
  const drawn = $derived(items.find(({ id, steps }) => id === chosen && steps));
  const problem = $derived(starting.error ?? runs.error ?? ritual.problem);

  /** The way here from a long list is then one key, and so is the way back. */
  function takeFocus(section: HTMLElement): () => void {
    const opener = document.activeElement;
    section.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }
</script>

<svelte:window
  onkeydown={({ key }) => {
    if (key === 'Escape' && !document.querySelector('dialog[open]')) goTo('wiring');
  }}
/>

<section aria-label="Run history" tabindex="-1" {@attach takeFocus}>
  <div class="bar row">
    <h2 class="truncate">{name}</h2>
    <Tag text={NOUNS[unit]} />
    <span class="grow muted truncate" title={about}>{about}</span>
    <Button variant="quiet" onclick={() => (location.hash = formHref(ritual))}>Edit</Button>
    <RunButton {unit} {name} state={ritual.state} attempt={starting} />
    <Button variant="quiet" icon={X} aria-label="Close" onclick={() => goTo('wiring')} />
  </div>
  {#if problem}<div class="problem"><Problem error={problem} /></div>{/if}
  {#if runs.value?.items.length === 0}
    <Empty text="It has not run yet." />
  {:else}
    <div class={['body', { split: drawn }]}>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the keyboard) -->
      <ol aria-label="Runs" tabindex="0">
        {#each items as run (run.id)}
          <li>
            <RunRow
              {run}
              chosen={run === drawn}
              onchoose={run.steps && (() => (chosen = run.id))}
            />
          </li>
        {/each}
      </ol>
      {#if drawn}
        {#key drawn.id}
          <WorkflowRun run={drawn} onretried={({ id }: { id: string }) => (chosen = id)}>
            <a href={hrefOf('sessions', drawn.session)}>Open session</a>
          </WorkflowRun>
        {/key}
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 0 0 clamp(260px, 48%, 440px);
    flex-direction: column;
    min-height: 0;
    border-top: 1px solid var(--line-strong);
    outline: none;
  }
  .bar {
    background: var(--chrome);
  }
  .problem {
    padding: 8px 8px 0;
  }
  .body {
    display: grid;
    flex: 1;
    grid-template: 100% / minmax(0, 1fr);
    min-height: 0;
  }
  .split {
    grid-template-columns: clamp(156px, 28%, 290px) minmax(0, 1fr);
  }
  ol {
    padding: 8px;
    overflow-y: auto;
    container-type: inline-size;
    list-style: none;
  }
  .split ol {
    border-right: 1px solid var(--line);
  }
</style>
