<script lang="ts">
  import { ORPCError } from '@orpc/client';
  import { onDestroy, untrack } from 'svelte';
  import type { FindingGroup, Item, TestResult } from '../../../src-main/api/registry-views.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import { consoleHref, fileNameOf, NEW } from '../address.ts';
  import Card from '../Card.svelte';
  import ChangeList from '../ChangeList.svelte';
  import { setFormContext } from '../form/context.ts';
  import Properties from '../form/Properties.svelte';
  import { focusFirstControl } from '../form/rows.svelte.ts';
  import type { ConsoleKind } from '../kinds.ts';
  import TestCard from '../TestCard.svelte';
  import { same, type Fields } from '../values.ts';
  import { DraftApproval } from './approval.svelte.ts';
  import ApprovalCard from './ApprovalCard.svelte';
  import { Draft, type EditMode } from './draft.svelte.ts';
  import EditorBar from './EditorBar.svelte';
  import StatusCard from './StatusCard.svelte';
  import { unsaved } from './unsaved.ts';
  import YamlEditor from './YamlEditor.svelte';

  /** Neither changes while the editor is open. Without a `file`, the entry is new. */
  const props: { kind: ConsoleKind; file?: string } = $props();
  const { kind, file } = untrack(() => ({ ...props }));
  const address = consoleHref(kind.unit, file ?? NEW);
  const draft = unsaved.get(address) ?? new Draft(kind, file);
  const approval = new DraftApproval(kind);
  const closed = new AbortController();

  let trial = $state.raw<{ tried?: Fields; result?: TestResult }>();
  let found = $state.raw<readonly FindingGroup[]>([]);
  let saving = $state(false);

  const item = $derived(kind.entries.value?.items.find((other) => fileNameOf(other) === file));
  const entry = $derived(draft.entry);
  const approved = $derived(entry !== undefined && approval.covers(entry, item));
  const version = $derived(versionOf(item));
  const ready = $derived(!file || draft.base.item !== undefined);
  const deleted = $derived(file !== undefined && kind.entries.value !== undefined && !item);
  const outdated = $derived(!saving && item && ready && version !== versionOf(draft.base.item));

  setFormContext({
    get fault() {
      return draft.fault;
    },
    get found() {
      return found;
    },
  });

  // Until something is typed, the editor follows the file.
  $effect(() => {
    if (version) untrack(() => void (draft.dirty || saving || reload()));
  });

  unsaved.set(address, draft);
  onDestroy(() => {
    closed.abort();
    if (!draft.dirty) unsaved.delete(address);
  });

  const reload = (): Promise<void> => draft.loading.run(() => draft.load());

  /** An edit that is allowed changes what is in force, and leaves the revision as it was. */
  function versionOf(saved?: Item): string | undefined {
    return saved && `${saved.revision} ${saved.consent ?? ''}`;
  }

  function attempt(work: () => Promise<unknown>): Promise<unknown> {
    draft.fault = undefined;
    return work().catch((error: unknown) => draft.refused(error));
  }

  function leave(): void {
    unsaved.delete(address);
    if (!closed.signal.aborted) location.hash = consoleHref(kind.unit);
  }

  async function save(): Promise<void> {
    saving = true;
    await attempt(() => draft.save(!deleted).then(leave));
    saving = false;
  }

  async function test(): Promise<void> {
    const tried = entry;
    trial = { tried };
    try {
      const result = await kind.api.test(await draft.checked(), { signal: closed.signal });
      trial = { tried, result };
      if (result.ok) found = result.groups;
    } catch (error) {
      trial = undefined;
      if (closed.signal.aborted) return;
      if (error instanceof ORPCError && error.code === 'FORBIDDEN') approval.noteRefusal();
      throw error;
    }
  }

  async function approve(shown: Fields): Promise<void> {
    await draft.checked();
    await approval.give(shown);
  }
</script>

{#snippet approvalCard()}
  {#if entry && approval.appliesTo(entry)}
    <ApprovalCard {kind} {entry} {approved} onapprove={() => attempt(() => approve(entry))} />
  {/if}
{/snippet}

<div class="editor">
  <EditorBar
    {kind}
    title={file ? (draft.base.item?.name ?? file) : `New ${kind.noun}`}
    mode={draft.mode}
    dirty={draft.dirty}
    canTest={ready && !(trial && !trial.result)}
    canSave={ready && !saving}
    onmode={(mode: EditMode) => attempt(() => draft.show(mode))}
    ontest={() => attempt(test)}
    onsave={save}
    oncancel={leave}
  />
  <div class="notices stack">
    <Problem error={draft.loading.error} />
    {#if deleted}
      <Notice>There is no file {file} any more. {ready ? 'Save adds the entry again.' : ''}</Notice>
    {:else if draft.stale || (outdated && draft.dirty)}
      <Notice bad={draft.stale}>
        {file} has changed since you opened it{draft.stale ? ', so nothing was saved' : ''}.
        {#snippet action()}<Button onclick={reload}>Reload and keep my edits</Button>{/snippet}
      </Notice>
    {/if}
    <Problem error={draft.fault?.field ? undefined : draft.fault?.message} />
  </div>
  {#if ready}
    <div class="panes">
      <div class="main">
        <div class="page stack" role="form" aria-label="Entry" {@attach !file && focusFirstControl}>
          {#if draft.mode === 'yaml'}
            <YamlEditor
              text={draft.text}
              fault={draft.fault}
              ontype={(text: string) => draft.typeText(text)}
            />
          {:else}
            {#key draft.generation}
              <Properties
                schema={kind.schema}
                path=""
                omit={file ? ['name'] : []}
                value={draft.fields}
                onchange={(fields) => draft.typeFields((fields ?? {}) as Fields)}
              />
            {/key}
          {/if}
        </div>
      </div>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, and may hold nothing to focus) -->
      <aside class="stack" aria-label="About this entry" tabindex="0">
        {#if draft.theirs !== undefined}
          <Card label="The file as it is now" shape="alert">
            <p class="muted small">
              You both changed the same lines. Save replaces this with yours.
            </p>
            <pre>{draft.theirs}</pre>
          </Card>
        {/if}
        {#if !approved}{@render approvalCard()}{/if}
        {#if trial}<TestCard result={trial.result} outdated={!same(trial.tried, entry)} />{/if}
        {#if approved}{@render approvalCard()}{/if}
        {#if item}
          {#if item.state !== 'unapproved' || item.error}<StatusCard {item} />{/if}
          {#key item.name}<ChangeList only={{ registry: kind.unit, name: item.name }} />{/key}
        {/if}
        {#if !trial}
          <p class="hint muted small">
            Press Test to try it before you save. The form then offers what was found.
          </p>
        {/if}
      </aside>
    </div>
  {/if}
</div>

<style>
  .editor {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }
  .notices:has(:global(*)) {
    gap: 6px;
    padding: 8px 12px;
    border-bottom: 1px solid var(--line);
  }
  .panes {
    display: grid;
    flex: 1;
    grid-template: 100% / minmax(0, 1fr) clamp(230px, 33%, 380px);
    min-height: 0;
  }
  .main,
  aside {
    position: relative;
    overflow-y: auto;
  }
  .page {
    max-width: 720px;
    margin-inline: auto;
    padding: var(--gutter);
  }
  .hint {
    padding: 2px 4px;
  }
  aside {
    gap: 10px;
    padding: 12px;
    border-left: 1px solid var(--line);
    background: var(--chrome);
  }
</style>
