<script lang="ts">
  import type { SpendDriver } from '../../../schemas/views/spend.ts';
  import Disclosure from '../kit/Disclosure.svelte';
  import { formatSignedCount, formatSignedUsd } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';

  const { driver, largest }: { driver: SpendDriver; largest: number } = $props();
</script>

<li class="stack tight ruled">
  <div class="line">
    <p><strong>{driver.title}</strong> <span class="muted">{driver.detail}</span></p>
    <div class="track">
      <div class={driver.usd > 0 ? 'up' : 'down'} style:width="{(50 * Math.abs(driver.usd)) / largest}%"></div>
    </div>
    <strong class="number">{formatSignedUsd(driver.usd)}</strong>
  </div>
  {#each driver.layers as { name, tokens, usd } (name)}
    <div class="line">
      <p class="layer">{name} <span class="muted">{formatSignedCount(tokens)} tokens in an average call</span></p>
      <span class="number">{formatSignedUsd(usd)}</span>
    </div>
  {/each}
  {#if driver.runs.length > 0}
    <Disclosure name="runs of {driver.cause}" item open={Math.abs(driver.usd) === largest}>
      {#snippet summary()}Runs of {driver.runs[0]?.side.toUpperCase()} that show it{/snippet}
      {#each driver.runs as { id, title, detail } (id)}
        <p class="run"><a class="truncate" href={runLink(id)}>{title || id}</a> <span class="muted">{detail}</span></p>
      {/each}
    </Disclosure>
  {/if}
</li>

<style>
  li {
    padding: 12px 0;
  }

  .line,
  .run {
    display: flex;
    align-items: baseline;
    gap: 12px;
  }

  .line p {
    flex: 1;
  }

  .run {
    flex-wrap: wrap;
    row-gap: 0;
  }

  a {
    max-width: min(100%, 520px);
  }

  .layer {
    padding-left: 20px;
  }

  .number {
    min-width: 76px;
    text-align: right;
  }

  .track {
    position: relative;
    width: 26%;
    height: 10px;
  }

  .track div {
    position: absolute;
    min-width: 1px;
    height: 100%;
  }

  .up {
    left: 50%;
    background: var(--bad);
  }

  .down {
    right: 50%;
    background: var(--good);
  }
</style>
