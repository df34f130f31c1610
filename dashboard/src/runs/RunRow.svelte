<script lang="ts">
  import type { RunSummary } from '../../../schemas/views/runs.ts';
  import Badge from '../kit/Badge.svelte';
  import FindingBadge from '../kit/FindingBadge.svelte';
  import { now } from '../lib/clock.ts';
  import { formatAgo, formatPercent, formatTotalUsd, plural } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';
  import RunFacts from './RunFacts.svelte';
  import Sparkline from './Sparkline.svelte';
  import { countCauses, runTitle } from './summary.ts';

  const { run, picked, onpick }: { run: RunSummary; picked?: boolean; onpick?: () => void } = $props();

  const MOST_BADGES = 4;
  const causes = $derived(countCauses(run.findingGroups));
</script>

<li class="linked ruled">
  {#if onpick}
    <input type="checkbox" aria-label="Pick for comparison: {runTitle(run)}" checked={picked} onchange={onpick} />
  {/if}
  <div class="about stack">
    <a class="cover truncate" href={runLink(run.id)} data-item>{runTitle(run)}</a>
    <div class="row muted small">
      <RunFacts {run} when={formatAgo(run.endedAt, now())} />
      <div class="row">
        {#if run.failedCalls > 0}<Badge tone="bad">{plural(run.failedCalls, 'failed call')}</Badge>{/if}
        {#each causes.slice(0, MOST_BADGES) as cause, index (index)}<FindingBadge {...cause} />{/each}
        {#if causes.length > MOST_BADGES}<span>and {causes.length - MOST_BADGES} more</span>{/if}
      </div>
    </div>
  </div>
  <div class="figures">
    <Sparkline values={run.contextSeries} />
    <p><span class="number">{run.steps}</span><span class="muted small">{run.steps === 1 ? 'step' : 'steps'}</span></p>
    <p><span class="number">{formatPercent(run.cacheHitRate)}</span><span class="muted small">cached</span></p>
    <p>
      <strong class="number">{formatTotalUsd(run.costUsd, run.unpricedModels)}</strong>
      <span class="muted small">{run.login === 'subscription' ? 'at API rates' : 'cost'}</span>
    </p>
  </div>
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 12px;
    padding: 11px 16px;
  }

  li:first-child {
    border-top: 0;
  }

  input {
    z-index: 1;
    width: 15px;
    height: 15px;
    margin: 3px 0;
    align-self: start;
    cursor: pointer;
  }

  .about {
    flex: 1 1 260px;
    gap: 4px;
    min-width: 0;
    padding-right: 12px;
  }

  .row {
    gap: 3px 6px;
  }

  .figures {
    display: grid;
    flex: 0 1 380px;
    grid-template-columns: 140px 2fr 3fr 4fr;
    align-items: center;
    margin-left: auto;
  }

  p {
    display: grid;
    line-height: 1.3;
    text-align: right;
  }
</style>
