<script lang="ts">
  import type { Comparison, Overhead } from '../../../schemas/views/compare.ts';
  import Card from '../kit/Card.svelte';
  import { partSegments, type Segment } from '../kit/chart.ts';
  import StackedBar from '../kit/StackedBar.svelte';
  import { formatCount } from '../lib/format.ts';
  import SideMark from './SideMark.svelte';
  import { hasManyRuns, sideName, SIDES } from './sides.ts';

  const { comparison }: { comparison: Comparison } = $props();

  const most = $derived(Math.max(...SIDES.map((side) => comparison[side].overhead?.tokens ?? 0)));
  const rows = $derived(comparison.overheadSources);
  const largest = $derived(Math.max(...rows.flatMap((row) => SIDES.map((side) => row[side]?.tokens ?? 0))));
  const subtitle = $derived(
    `What every step sends besides the conversation${hasManyRuns(comparison) ? ', in a typical run of each side' : ''}`,
  );
  const toSegments = ({ parts }: Overhead): Segment[] => partSegments(parts).filter(({ value }) => value > 0);
</script>

<Card title="Fixed overhead" {subtitle}>
  <div class="stack">
    {#each SIDES as side (side)}
      {const { overhead } = $derived(comparison[side])}
      <div class="stack tight">
        <div class="total">
          <SideMark {side} />
          <span class="truncate">{sideName(comparison[side])}</span>
          <strong class="number">{overhead ? `${formatCount(overhead.tokens)} tokens` : 'not known'}</strong>
        </div>
        {#if overhead}<StackedBar segments={toSegments(overhead)} max={most} height={18} legend />{/if}
      </div>
    {/each}
    <ul class="bare stack tight" aria-label="Overhead by source">
      {#each rows as row (row.name)}
        <li class="ruled">
          <span class="name">{row.name}</span>
          {#each SIDES as side (side)}
            {const source = $derived(row[side])}
            <span class="muted small">{side.toUpperCase()}</span>
            <div>
              {#if source}<StackedBar segments={toSegments(source)} max={largest} height={8} />{/if}
            </div>
            <span class="small number figure">{source ? formatCount(source.tokens) : '–'}</span>
          {/each}
        </li>
      {/each}
    </ul>
  </div>
</Card>

<style>
  .total {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 8px;
  }

  li {
    display: grid;
    grid-template-columns: minmax(0, 2fr) auto minmax(0, 3fr) 48px;
    align-items: center;
    gap: 0 8px;
    padding-top: 8px;
  }

  .name {
    grid-row: span 2;
  }

  .figure {
    text-align: right;
  }
</style>
