<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { WatchOutcome, WatchReport } from '../../../schemas/views/loss.ts';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import Card from '../kit/Card.svelte';
  import { api } from '../lib/api.ts';
  import { formatTime } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';
  import { deleteWithUndo } from '../lib/toasts.svelte.ts';
  import { viewer } from '../lib/viewer.svelte.ts';
  import type { Tone } from '../lib/words.ts';

  const { report }: { report: WatchReport } = $props();

  const OUTCOMES: Record<WatchOutcome, [name: string, tone: Tone]> = {
    kept: ['kept', 'good'],
    lost: ['lost', 'bad'],
    'never-seen': ['never had it', 'neutral'],
    called: ['called', 'good'],
    shell: ['ran in a shell', 'warn'],
    ignored: ['not called', 'bad'],
    'never-offered': ['never named', 'neutral'],
  };
  const FIRST_SHOWN = 5;
  let all = $state(false);
  const isFault = ({ outcome }: { outcome: WatchOutcome }): number =>
    Number(['bad', 'warn'].includes(OUTCOMES[outcome][1]));
  const faultsFirst = $derived(report.runs.toSorted((a, b) => isFault(b) - isFault(a)));
  const { name, text, tool, label } = $derived(report.watch);
  const demand = $derived(text === undefined ? `Each run must call ${tool}` : `“${text}” must stay in context`);

  async function remove(): Promise<void> {
    const watch = $state.snapshot(report.watch);
    await deleteWithUndo(
      `the watch “${name}”`,
      () => api.watches.delete({ name: watch.name }),
      () => api.watches.put(watch),
    );
  }
</script>

<Card title={name} subtitle="{demand}{label ? `, under the label ${label}` : ''}.">
  {#snippet actions()}
    {#if report.fromConfig}<Badge>in the config</Badge>{:else if viewer.isOwner}<Button
        variant="quiet"
        icon={Trash}
        label="Delete {name}"
        onclick={remove}
      />{/if}
  {/snippet}
  <div class="stack tight">
    <p><strong>{report.sentence}</strong></p>
    <ul class="bare">
      {#each all ? faultsFirst : faultsFirst.slice(0, FIRST_SHOWN) as { id, label, title, endedAt, outcome, detail, callId } (id)}
        <li class="ruled">
          <span><Badge tone={OUTCOMES[outcome][1]}>{OUTCOMES[outcome][0]}</Badge></span>
          <div>
            <a
              class="truncate"
              href={text === undefined ? runLink(id, { call: callId }) : runLink(id, { q: text }, 'map')}
              data-item
            >
              {title || 'Untitled run'}
            </a>
            <span class="muted small">{[detail, label, formatTime(endedAt)].filter(Boolean).join(' · ')}</span>
          </div>
        </li>
      {/each}
    </ul>
    {#if report.runs.length > FIRST_SHOWN}
      <p>
        <Button variant="quiet" onclick={() => (all = !all)}>
          {all ? 'Show fewer' : `Show all ${report.runs.length}`}
        </Button>
      </p>
    {/if}
    <p class="muted small">{report.caveat}</p>
  </div>
</Card>

<style>
  li {
    display: grid;
    grid-template-columns: 104px minmax(0, 1fr);
    padding: 7px 0;
  }
</style>
