<!-- @component From the top: findings, the main thread's context, a lane for each subagent, cost and step numbers. -->
<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import type { RunDetail } from '../../../../schemas/views/runs.ts';
  import { MARGIN } from '../../kit/chart.ts';
  import Grid from '../../kit/Grid.svelte';
  import Plot from '../../kit/Plot.svelte';
  import { formatTokens, formatUsd } from '../../lib/format.ts';
  import { router } from '../../lib/router.svelte.ts';
  import { PARTS } from '../../lib/words.ts';
  import CallTooltip from './CallTooltip.svelte';
  import {
    assignLanes,
    markRows,
    dropCrowded,
    waitingColumns,
    type Column,
    barsPath,
    costWithoutBreak,
    partExtent,
  } from './layout.ts';
  import Marks from './Marks.svelte';

  interface Props {
    run: RunDetail;
    columns: Column[];
    chosenId: string;
    peak: number;
    /** The context window, when it is to be drawn. */
    limit?: number;
  }

  const { run, columns, chosenId, peak, limit }: Props = $props();

  const HEIGHTS = { marks: 22, context: 196, lane: 22, cost: 52, axis: 20 };
  const WIDEST = { slot: 200, bar: 64 };
  let width = $state(0);
  let pointer: { x: number; y: number } | undefined = $state();

  const main = $derived(columns.filter(({ call }) => call.role === 'main'));
  const lanes = $derived(assignLanes(columns));
  const marks = $derived(markRows(columns, run.findings));
  const highestCost = $derived(columns.reduce((most, { call }) => Math.max(most, call.costUsd ?? 0), 0));

  const top = $derived(marks.length * HEIGHTS.marks + MARGIN.top);
  const y = $derived(scaleLinear([0, Math.max(peak, limit ?? 0)], [top + HEIGHTS.context, top]));
  const laneBottom = (index: number): number => y(0) + (index + 1) * HEIGHTS.lane;
  const bottom = $derived(laneBottom(lanes.length - 1) + (highestCost > 0 ? HEIGHTS.cost : 0));
  const costY = $derived(scaleLinear([0, highestCost], [bottom, bottom - HEIGHTS.cost + 16]));

  const slot = $derived(Math.min(WIDEST.slot, (width - MARGIN.left - MARGIN.right) / columns.length));
  const centre = (at: number): number => MARGIN.left + slot * (at + 0.5);
  const barWidth = $derived(slot > 4 ? Math.min(slot * 0.8, WIDEST.bar) : slot);
  const bars = $derived({ width: barWidth, left: (at: number) => centre(at) - barWidth / 2 });
  const hovered = $derived(pointer && columns[Math.floor((pointer.x - MARGIN.left) / slot)]);
  const lit = $derived(hovered ?? columns.find(({ call }) => call.id === chosenId));
</script>

{#snippet stacks(some: Column[], scale: (tokens: number) => number)}
  {#each PARTS as part (part)}
    <path d={barsPath(some, bars, (call) => partExtent(call, part, scale))} fill="var(--{part})" />
  {/each}
{/snippet}

<Plot
  label="The context of each step in four parts, with its cost and findings. The steps below list the same."
  height={bottom + HEIGHTS.axis}
  bind:width
  bind:pointer
  onclick={() => hovered && router.go(router.link({ call: hovered.call.id }))}
>
  {#if lit}<rect
      x={centre(lit.at) - slot / 2}
      width={Math.max(slot, 2)}
      height={bottom}
      rx="3"
      fill="var(--accent-soft)"
    />{/if}
  <Grid {y} {width} format={formatTokens} />
  <Marks rows={marks} {centre} rowHeight={HEIGHTS.marks} floor={y(0)} />
  <g opacity="0.16">{@render stacks(waitingColumns(columns), y)}</g>
  {@render stacks(main, y)}
  {#each dropCrowded( main.filter(({ call }) => call.error), ({ at }) => centre(at), 36 ) as { at, call } (at)}
    <text class="halo failed" x={centre(at)} y={y(call.contextTokens) - 5} text-anchor="middle">failed</text>
  {/each}
  {#if limit}
    <line class="limit" x1={MARGIN.left} x2={width - MARGIN.right} y1={y(limit)} y2={y(limit)} />
    <text class="halo" x={MARGIN.left} y={y(limit) + 15}>{formatTokens(limit)} context window</text>
  {/if}
  {#each lanes as { name, threads }, index (index)}
    {const base = $derived(laneBottom(index))}
    {const calls = $derived(threads.flat())}
    {const fullest = $derived(calls.reduce((most, { call }) => Math.max(most, call.contextTokens), 1))}
    <text x={MARGIN.left - 4} y={base - 3} text-anchor="end">{name}</text>
    <line class="lane" x1={MARGIN.left} x2={width - MARGIN.right} y1={base} y2={base} />
    {@render stacks(calls, scaleLinear([0, fullest], [base, base - HEIGHTS.lane + 7]))}
  {/each}
  {#if highestCost > 0}
    <Grid y={costY} {width} ticks={[0, highestCost]} format={(usd) => (usd ? formatUsd(usd) : 'cost')} />
    <!-- The share that a cache break added stands out. -->
    <path d={barsPath(columns, bars, (call) => [costY(costWithoutBreak(call)), costY(0)])} fill="var(--series-7)" />
    <path
      d={barsPath(columns, bars, (call) => [costY(call.costUsd ?? 0), costY(costWithoutBreak(call))])}
      fill="var(--series-6)"
    />
  {/if}
  {#each dropCrowded(main, ({ at }) => centre(at), main.length > 99 ? 56 : 22) as { at, call } (at)}
    <text x={centre(at)} y={bottom + 15} text-anchor="middle">{call.step}</text>
  {/each}
  {#snippet overlay()}
    {#if hovered}<CallTooltip {run} call={hovered.call} x={centre(hovered.at)} {width} />{/if}
  {/snippet}
</Plot>

<style>
  .limit {
    stroke: var(--muted);
    stroke-dasharray: 4 4;
  }

  .halo {
    paint-order: stroke;
    stroke: var(--surface);
    stroke-width: 4;
  }

  .failed {
    fill: var(--bad);
    font-weight: 600;
  }

  .lane {
    stroke: var(--border);
    shape-rendering: crispEdges;
  }
</style>
