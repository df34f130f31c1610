<!-- @component Floats beside `x` in a positioned parent of the given width, on the side with more room. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    x: number;
    width: number;
    title: string;
    rows: readonly { name: string; color?: string; value: string }[];
    children?: Snippet;
  }

  const { x, width, title, rows, children }: Props = $props();
</script>

<div class="tooltip panel floating small" style={x < width / 2 ? `left: ${x + 14}px` : `right: ${width - x + 14}px`}>
  <strong>{title}</strong>
  {#each rows as { name, color, value }, index (index)}
    <div class="inline">
      {#if color}<i class="swatch" style:background={color}></i>{/if}
      <span class="muted truncate">{name}</span><span class="number">{value}</span>
    </div>
  {/each}
  {@render children?.()}
</div>

<style>
  .tooltip {
    position: absolute;
    z-index: 3;
    top: 0;
    min-width: 150px;
    max-width: min(260px, 46%);
    padding: 8px 10px;
    border-radius: 8px;
    pointer-events: none;
  }

  .number {
    margin-left: auto;
    padding-left: 10px;
  }
</style>
